package dev.weir.stage.crawl;

import dev.weir.recipe.value.Link;
import dev.weir.stage.job.draft.Placement;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.JobKeys.Kind;
import dev.weir.stage.store.Table;
import org.jspecify.annotations.Nullable;

/**
 * The links that may lead to the next page of a list inside a value. They form a stack, because
 * depth first puts the pages of a pager such as "2 3 … 10" in their natural order. With a {@code
 * depth} they form a queue, so that each page is found by its shortest way.
 */
record NextPageLinks(Table table, JobKeys jobKeys) {
  void push(Placement list, Link link) {
    long depth = depth(list);
    if (link.goesByLevel() && table.get(headKey(list)) == null) {
      table.put(headKey(list), Counter.write(0));
    }

    table.put(jobKeys.key(Kind.PUSHED, list.hole(), depth), RecordLimits.STORED_LINK.write(link));
    setDepth(list, depth + 1);
  }

  @Nullable Link pop(Placement list) {
    long depth = depth(list);
    byte[] queued = table.get(headKey(list));
    long head = Counter.read(queued);
    if (depth == head) {
      return null;
    } else if (queued == null) {
      setDepth(list, depth - 1);
    } else {
      table.put(headKey(list), Counter.write(head + 1));
    }
    return RecordLimits.STORED_LINK.read(
        table.take(jobKeys.key(Kind.PUSHED, list.hole(), queued == null ? depth - 1 : head)));
  }

  /** How many candidates have been taken from the front. A stack has no such entry. */
  private byte[] headKey(Placement list) {
    return jobKeys.key(Kind.LIST, list.hole(), 0);
  }

  private long depth(Placement list) {
    return Counter.read(table.get(jobKeys.key(Kind.LIST, list.hole())));
  }

  private void setDepth(Placement list, long depth) {
    table.put(jobKeys.key(Kind.LIST, list.hole()), Counter.write(depth));
  }
}
