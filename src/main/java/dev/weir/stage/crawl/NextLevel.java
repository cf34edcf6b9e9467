package dev.weir.stage.crawl;

import dev.weir.event.answer.Problem;
import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.value.Link;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.JobKeys.Kind;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import java.util.List;
import java.util.Objects;

/**
 * Makes a crawl with a {@code depth} go level by level. Its links wait here until all of the job's
 * running tasks have ended. A page is therefore always found by its shortest way first, however the
 * timing falls.
 */
record NextLevel(Table table, JobKeys jobKeys, JobState state) {
  /** A level is sent in pieces, one with each report, so that no transaction grows with it. */
  private static final int AT_ONCE = 500;

  private static final StoredFormat<Held> FORMAT = new StoredFormat<>(Held.class);

  private record Held(Link link, List<Problem> problems, Cookies cookies) {}

  /** Whether a link or a redirect has led to this page before. */
  boolean knows(byte[] page) {
    return table.get(jobKeys.key(Kind.HELD_PAGE, page)) != null;
  }

  void hold(byte[] page, Link link, List<Problem> problems, Cookies cookies) {
    reach(page, link);
    table.put(
        jobKeys.key(Kind.HELD_LINK, state.held++), FORMAT.write(new Held(link, problems, cookies)));
  }

  /**
   * Notes how deep a link or its redirect finds a page, and says whether that is a shorter way than
   * was known. Only a retry can find one, through a page that had failed.
   */
  boolean reach(byte[] page, Link link) {
    byte[] mark = jobKeys.key(Kind.HELD_PAGE, page);
    byte[] known = table.get(mark);
    boolean shorter = known != null && depth(link) < Counter.read(known);
    if (known == null || shorter) {
      table.put(mark, Counter.write(depth(link)));
    }
    return shorter;
  }

  private static int depth(Link link) {
    return Objects.requireNonNull(link.paging()).depth();
  }

  /**
   * Sends some links whose level has come. It never leaves the job with links held and no task
   * running.
   */
  void release(DraftStore.Sender sender, int maxPages) {
    for (int sent = 0;
        state.released < state.held && !state.stopped() && (sent < AT_ONCE || state.running == 0);
        sent++) {
      if (state.truncated && state.pages >= maxPages) {
        return;
      }
      if (state.released == state.levelEnd) {
        if (state.running > 0) {
          return;
        }
        state.levelEnd = state.held;
      }
      Held held = FORMAT.read(table.take(jobKeys.key(Kind.HELD_LINK, state.released++)));
      sender.accept(held.link(), held.problems(), held.cookies());
    }
  }
}
