if not get_option('overlay_only')
  subdir('unit')
  subdir('fuzz')
endif

# Hosts load the real driver and the overlay, which a sanitizer's runtime does not allow behind it.
if get_option('b_sanitize') == 'none'
  subdir('hosts')
endif
