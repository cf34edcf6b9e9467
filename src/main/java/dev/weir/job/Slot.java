package dev.weir.job;

/**
 * The place of a page's value inside a result that is still being put together.
 *
 * @param draft the unfinished result, unique within its job
 * @param hole the hole in it, unique within its job
 * @param page 0 for a followed link; from 1 up for the further pages of a list
 */
public record Slot(long draft, long hole, int page) {
  public boolean continuesList() {
    return page > 0;
  }

  static void write(WireOut out, Slot slot) {
    out.number(slot.draft).number(slot.hole).number(slot.page);
  }

  static Slot read(WireIn in) {
    return new Slot(in.number(), in.number(), in.count());
  }
}
