package dev.weir.cluster;

/** The kinds of fault. A run of fewer faults than there are kinds takes the first ones. */
enum Fault {
  KILL,
  PAUSE,
  SCALE,
  WIPE,
  BROKER_RESTART,
  LOST_OFFSETS,
  HOST_OUTAGE,
  JOB_PAUSE,
  JOB_RETRY
}
