version: 1
rules:
  shared-static: on
  loop-without-await: off
severities:
  blocking-call: warning
excludes:
  - vendor/
  - '*_generated.c'
flags: [-DRETRIES=2]
blocking_calls: [uart_flush, 'Port::wait']
lock_calls: [irq_lock]
unlock_calls: [irq_unlock]
freeing_calls: [pool_put]
keeping_calls: [timer_start]
streams: [Ticker]
