foreach name : ['gpu', 'engines/use']
  unit_tests += {name: {'sources': files('tree.c')}}
endforeach
unit_tests += {'engines/answer': {}}
