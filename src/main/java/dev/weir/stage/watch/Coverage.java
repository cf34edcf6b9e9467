package dev.weir.stage.watch;

import dev.weir.event.UserObject;
import dev.weir.event.answer.RoundSummary;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.watched.ListObservation;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.JobKeys.Kind;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a round has looked in every place where its records were. The watch remembers the
 * pages that have led to records. If such a page now gives nothing, its records may be gone or
 * merely unseen, so they are not reported as gone. A page that never gave any, such as a dead link,
 * does not count.
 *
 * <p>Records do not remember their page. But a record that some round has seen since the page last
 * gave anything cannot depend on that page, so only the older records are held back. The pages of
 * one list are the exception: items move between them, so one missing page may hide any record.
 */
public final class Coverage {
  private static final StoredFormat<Merge> MERGE = new StoredFormat<>(Merge.class);

  private final Table table;
  private final JobKeys jobKeys;

  /** Each of a page's records asks about that page, so its digest is kept. */
  private @Nullable String lastUrl;

  private byte[] lastDigest = {};

  private final RoundState state;
  private final WatchMemory memory;
  private final WatchHead head;

  /**
   * A known page that has been redirected for the time being, to one that the round already has.
   *
   * @param targetPage the key of the target, if that may be a record which has replaced this one
   */
  private record Merge(Url page, Url target, byte @Nullable [] targetPage) {}

  Coverage(Round round) {
    table = round.context.table();
    jobKeys = round.jobKeys;
    state = round.state;
    memory = round.memory;
    head = round.head;
  }

  public void see(ListObservation sighting) {
    WatchMemory.Page known = memory.page(sighting.page());
    table.delete(jobKeys.key(Kind.MERGED, sighting.page()));
    switch (sighting.kind()) {
      case READ -> read(sighting, known);
      case UNREAD -> {
        if (state.unseen == null) {
          state.unseen = shown(sighting.url(), sighting.why());
        }
      }
      case EMPTY -> silent(sighting.page(), shown(sighting.url(), sighting.why()));
      case END -> {
        if (known != null && !state.lastPageWasShort) {
          cut(shown(sighting.url(), sighting.why()), known.matches());
        }
      }
      case DELETED -> state.unsure |= known != null && known.linked() > 0;
    }
  }

  /** A list has a further page, so its items may have shifted while it was read. */
  public void paged(boolean inValue) {
    state.unsure |= !inValue;
    state.pagedValues |= inValue;
  }

  /** One of the job's failures says that its page does not exist. */
  public void absent(@Nullable String url) {
    state.absent++;
    if (url != null) {
      table.put(key(Kind.ABSENT, url), Counter.write(1));
    }
  }

  /** The task was redirected to a page that another task has, and gives nothing if that loads. */
  public void merged(PageTask task) {
    Link link = task.link();
    byte[] page = ListObservation.key(link);
    PageTask.Hop hop = task.hop();
    if (memory.page(page) == null) {
      return;
    }
    state.unsure = true;
    if (hop != null && hop.temporary()) {
      Link target = new Link(task.url(), task.request(), link.query(), link.keep(), null);
      boolean oneRecord = ListObservation.isOneRecord(Query.of(link.query()));
      Merge merge =
          new Merge(link.url(), task.url(), oneRecord ? ListObservation.key(target) : null);
      table.put(jobKeys.key(Kind.MERGED, page), MERGE.write(merge));
    }
  }

  /**
   * Judges a stored {@link Merge} once all pages have loaded. A site may merge one page into
   * another that it links to. Where several lead to a page that it does not, that is a notice in
   * their place.
   */
  void judge(byte[] page, byte[] stored) {
    Merge merge = MERGE.read(stored);
    if (merge.targetPage() == null || memory.page(merge.targetPage()) == null) {
      silent(
          page, shown(merge.page(), "redirects to " + UserObject.shorten(merge.target().shown())));
      if (merge.targetPage() != null) {
        distrust(merge.target());
      }
    }
  }

  /** Holds back the missing records that no round after this one has seen. */
  void hide(long round, String why) {
    state.hiddenUpTo = Math.max(state.hiddenUpTo, round);
    state.hiddenBy = state.hiddenBy == null ? why : state.hiddenBy;
  }

  /** Whether the page at this URL has answered that it does not exist. */
  boolean isAbsent(String url) {
    return state.absent > 0 && table.get(key(Kind.ABSENT, url)) != null;
  }

  /** Whether the page at this URL seems to be a notice that stands in for the real one. */
  boolean isDistrusted(String url) {
    return table.get(key(Kind.DISTRUSTED, url)) != null;
  }

  private void read(ListObservation now, WatchMemory.@Nullable Page known) {
    boolean oneRecord = now.matches() == 0;
    long had = known == null ? 0 : known.matches();
    state.lastPageWasShort = now.matches() < had;
    long linked =
        now.links() > 0
            ? state.number
            : known == null || state.edited || state.lastPageWasShort ? 0 : known.linked();
    state.crawls |= oneRecord;
    if (now.links() == 0 && linked > 0 && !now.optional()) {
      if (oneRecord) {
        hide(
            linked,
            shown(now.url(), "has lost all its links; add required: false if that may be so"));
        distrust(now.url());
      } else if (linked >= head.swept) {
        state.unsure = true;
        cut(
            shown(
                now.url(),
                RoundSummary.NO_NEXT_LINK + "; add required: false if the list may end there"),
            had);
      }
    }
    long seen = Math.max(state.number, known == null ? 0 : known.seen());
    memory.put(now.page(), new WatchMemory.Page(seen, now.matches(), linked, 0));
  }

  private void silent(byte[] page, String why) {
    WatchMemory.Page known = memory.page(page);
    if (known != null) {
      hide(known.seen(), why);
      memory.put(
          page, new WatchMemory.Page(known.seen(), known.matches(), known.linked(), state.number));
    }
    // A memory from before pages were remembered cannot tell.
    state.unsure |= head.swept == 0;
  }

  /** A list that has become shorter ends on a shorter page. This one ends on a full page. */
  private void cut(String why, long pageSize) {
    state.cutBy = why;
    state.cutPageSize = pageSize;
  }

  private void distrust(Url page) {
    table.put(key(Kind.DISTRUSTED, page.shown()), Counter.write(1));
  }

  private static String shown(Url page, String why) {
    return UserObject.shorten(page.shown()) + " " + why;
  }

  private byte[] key(Kind kind, String url) {
    if (!url.equals(lastUrl)) {
      lastDigest = JobKeys.digest(CanonicalUrl.of(url));
      lastUrl = url;
    }
    return jobKeys.key(kind, lastDigest);
  }
}
