package dev.weir.job;

/** A record on the frontier topic. */
public sealed interface Order permits Task, Cancel {
  byte[] toBytes();

  static Order of(byte[] bytes) {
    WireIn in = new WireIn(bytes);
    int tag = in.count();
    return switch (tag) {
      case Visit.TAG -> Visit.read(in);
      case StepRun.TAG -> StepRun.read(in);
      case Cancel.TAG -> Cancel.read(in);
      default -> throw new IllegalStateException("unknown kind of frontier record: " + tag);
    };
  }
}
