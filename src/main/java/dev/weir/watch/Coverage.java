package dev.weir.watch;

import dev.weir.event.UserObject;
import dev.weir.job.JobKeys;
import dev.weir.job.JobKeys.Kind;
import dev.weir.job.ListSighting;
import dev.weir.job.PageTask;
import dev.weir.query.Query;
import dev.weir.store.Counter;
import dev.weir.store.StoredFormat;
import dev.weir.store.Table;
import dev.weir.url.Canonical;
import dev.weir.url.Url;
import dev.weir.value.Link;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a round has looked in every place where its records were. The watch remembers the
 * pages that have led to records. If such a page now gives nothing, the round cannot say what has
 * become of them. A page that never gave any, such as a dead link, hides nothing.
 */
public final class Coverage {
  private static final StoredFormat<Merge> MERGE = new StoredFormat<>(Merge.class);

  private final Table table;
  private final JobKeys jobKeys;
  private final RoundState state;
  private final WatchMemory memory;
  private final WatchHead head;

  /**
   * A known page that has been redirected to one that the round already has.
   *
   * @param targetPage the key of the target, if that may be a record which has replaced this one
   */
  private record Merge(Url page, Url target, byte @Nullable [] targetPage) {}

  Coverage(Round round) {
    table = round.watches.table;
    jobKeys = round.jobKeys;
    state = round.state;
    memory = round.memory;
    head = round.head;
  }

  public void see(ListSighting sighting) {
    WatchMemory.Page known = memory.page(sighting.page());
    table.delete(jobKeys.key(Kind.MERGED, sighting.page()));
    switch (sighting.kind()) {
      case READ -> read(sighting, known);
      case UNREAD -> unseen(sighting.url(), sighting.why());
      case EMPTY -> {
        if (known != null) {
          unseen(sighting.url(), sighting.why());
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
    byte[] page = ListSighting.key(link);
    if (memory.page(page) != null) {
      Link target = new Link(task.url(), task.request(), link.query(), link.keep(), null);
      boolean oneRecord = ListSighting.isOneRecord(Query.of(link.query()));
      Merge merge = new Merge(link.url(), task.url(), oneRecord ? ListSighting.key(target) : null);
      table.put(jobKeys.key(Kind.MERGED, page), MERGE.write(merge));
    }
  }

  /**
   * Judges a stored {@link Merge} once all pages have loaded. A site may merge one page into
   * another that it links to. Where several lead to a page that it does not, that is a notice in
   * their place.
   */
  void judge(byte[] stored) {
    Merge merge = MERGE.read(stored);
    state.unsure = true;
    if (merge.targetPage() == null || memory.page(merge.targetPage()) == null) {
      unseen(merge.page(), "redirects to " + UserObject.shorten(merge.target().shown()));
      if (merge.targetPage() != null) {
        distrust(merge.target());
      }
    }
  }

  /** Whether the page at this URL has answered that it does not exist. */
  boolean isAbsent(String url) {
    return state.absent > 0 && table.get(key(Kind.ABSENT, url)) != null;
  }

  /** Whether the page at this URL seems to be a notice that stands in for the real one. */
  boolean isDistrusted(String url) {
    return table.get(key(Kind.DISTRUSTED, url)) != null;
  }

  private void read(ListSighting now, WatchMemory.@Nullable Page known) {
    long linked = now.links() > 0 ? state.number : known == null ? 0 : known.linked();
    // A list that has become shorter has a shorter page. This one only lacks the way on.
    if (known != null
        && now.links() == 0
        && linked >= Math.max(1, head.swept)
        && now.matches() >= known.matches()) {
      state.unsure = true;
      if (now.first()) {
        state.unlinked = shown(now.url(), "has no next link any more");
        state.unlinkedItems = now.matches();
      }
      if (now.matches() == 0) {
        distrust(now.url());
      }
    }
    long seen = Math.max(state.number, known == null ? 0 : known.seen());
    memory.put(now.page(), new WatchMemory.Page(seen, now.matches(), linked));
  }

  private void unseen(Url page, String why) {
    if (state.unseen == null) {
      state.unseen = shown(page, why);
    }
  }

  private void distrust(Url page) {
    table.put(key(Kind.DISTRUSTED, page.shown()), Counter.write(1));
  }

  private static String shown(Url page, String why) {
    return UserObject.shorten(page.shown()) + " " + why;
  }

  private byte[] key(Kind kind, String url) {
    Url parsed = Url.parse(url);
    return jobKeys.key(kind, JobKeys.digest(parsed == null ? url : Canonical.of(parsed)));
  }
}
