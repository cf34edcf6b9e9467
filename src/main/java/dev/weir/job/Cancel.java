package dev.weir.job;

/** Stops the jobs with an id that came before it. It goes to every frontier partition. */
public record Cancel(String id, int partition, long offset, long timestamp) implements Order {
  static final int TAG = 3;

  /** Offsets order the records of one partition; across partitions only timestamps can. */
  public boolean stops(Job job) {
    return job.partition() == partition ? job.offset() < offset : job.timestamp() <= timestamp;
  }

  @Override
  public byte[] toBytes() {
    return new WireOut()
        .number(TAG)
        .text(id)
        .number(partition)
        .number(offset)
        .number(timestamp)
        .toBytes();
  }

  static Cancel read(WireIn in) {
    return new Cancel(in.text(), in.count(), in.number(), in.number());
  }
}
