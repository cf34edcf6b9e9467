package dev.weir.page.read;

import dev.weir.event.answer.Failure;
import dev.weir.event.answer.RoundSummary;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.job.Note;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.draft.Placement;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.watched.ListObservation;
import dev.weir.stage.job.watched.ListObservation.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells a round of a watch how much of one page it has seen, beyond what the page's results and
 * failures say. For one thread at a time.
 */
final class WatchedPage {
  private final PageTask task;
  private final Query query;
  private final @Nullable Paging paging;
  private final boolean isList;
  private final boolean optional;
  private long matches;
  private long links;
  private boolean failed;

  /** The status with which the page has said that it does not exist, or 0. */
  private int absent;

  private @Nullable String skipped;

  WatchedPage(PageTask task) {
    this.task = task;
    query = Query.of(task.link().query());
    paging = task.link().paging();
    isList = query.root().alternatives().stream().anyMatch(n -> n.count() == QueryNode.Count.EACH);
    optional =
        query.root().alternatives().stream().anyMatch(n -> n.required() == QueryNode.Required.NO);
    // A streamed file that goes on after a restart has given items already.
    matches = task.checkpoint() == null ? 0 : 1;
  }

  void found(Found found) {
    if (found instanceof Found.Next) {
      links++;
    } else if (isList || !(found instanceof Found.Answer)) {
      // On the way to a list, an answer is only the null of a link that was not found.
      matches++;
    }
  }

  /** Any failure but that of a page which does not exist makes the round incomplete by itself. */
  void failed(Failure failure) {
    absent = TaskOutput.isAbsent(failure) ? failure.status() : 0;
    failed = absent == 0;
  }

  void skipped(String why) {
    skipped = why;
  }

  /** With {@code doubted}, the page may not have come up whole in the browser. */
  List<Note> notes(boolean doubted) {
    Placement placement = task.placement();
    if (placement != null || !query.each() || failed) {
      return placement != null && placement.continuesList()
          ? List.of(new Note.Paged(true))
          : List.of();
    }
    List<Note> notes = new ArrayList<>();
    boolean oneRecord = ListObservation.isOneRecord(query);
    if (paging != null && (!oneRecord || paging.kind() != Paging.Kind.LINK)) {
      notes.add(new Note.Paged(false));
    }
    ListObservation sighting = sighting(doubted, oneRecord);
    if (sighting != null) {
      notes.add(new Note.Listed(sighting));
    }
    return notes;
  }

  private @Nullable ListObservation sighting(boolean doubted, boolean oneRecord) {
    if (doubted) {
      return sighting(Kind.UNREAD, "may not have loaded all its items");
    } else if (skipped != null) {
      return sighting(Kind.EMPTY, skipped);
    } else if (matches > 0) {
      return sighting(Kind.READ, oneRecord ? 0 : matches, "");
    } else if (absent != 0) {
      return ofAbsentPage(oneRecord);
    } else if (optional) {
      return null;
    }
    Kind kind = isLinked() ? (task.number() == 0 ? Kind.UNREAD : Kind.EMPTY) : Kind.END;
    return sighting(
        kind, RoundSummary.NO_MATCH + "; add required: false if the list may be empty there");
  }

  /** A 410 is the site's own word that the page has gone for good. */
  private @Nullable ListObservation ofAbsentPage(boolean oneRecord) {
    String why = "gives " + absent;
    if (oneRecord && (paging != null || !query.leadsOn())) {
      return sighting(Kind.DELETED, why);
    } else if (absent == 410) {
      return null;
    } else if (task.number() == 0) {
      return sighting(Kind.UNREAD, why);
    } else if (optional) {
      return null;
    }
    Kind kind =
        paging != null && paging.endsAt(absent)
            ? Kind.END
            : !isLinked() || (paging != null && paging.required()) ? Kind.UNREAD : Kind.EMPTY;
    return sighting(kind, why + "; add required: false if that ends the list");
  }

  private boolean isLinked() {
    return paging == null || paging.kind() == Paging.Kind.LINK;
  }

  private ListObservation sighting(Kind kind, String why) {
    return sighting(kind, 0, why);
  }

  private ListObservation sighting(Kind kind, long items, String why) {
    return new ListObservation(
        ListObservation.key(task.link()),
        task.url().withoutCredentials(),
        kind,
        items,
        links,
        optional,
        why);
  }
}
