collector_sources += files(
  'battery.c',
  'fans.c',
  'hwmon.c',
  'memory.c',
  'pressure.c',
  'sensors.c',
  'traffic.c',
)
