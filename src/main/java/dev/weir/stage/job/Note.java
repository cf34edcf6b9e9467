package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.answer.Failure;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.recipe.value.Link;
import dev.weir.stage.job.draft.PagePart;
import dev.weir.stage.job.draft.Placement;
import dev.weir.stage.job.watched.ListObservation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that a task tells the crawl stage. A task's notes arrive in the order written. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface Note {
  /**
   * From the event's own page: the failure to send if the job is cancelled.
   *
   * @param event see {@link PageTask.Root#whole}
   */
  @JsonTypeName("begin")
  record Begin(Failure cancelled, byte @Nullable [] event) implements Note {}

  /** A page that must not be loaded again. */
  @JsonTypeName("seen")
  record Seen(byte[] page) implements Note {}

  /** A link to load: for a place in a result or, with no placement, for results of its own. */
  @JsonTypeName("load")
  record Load(Link link, @Nullable Placement placement, List<Problem> problems) implements Note {}

  /**
   * A result whose value is the encoded {@link PagePart}, which has holes.
   *
   * @param held if set, the result only serves to give this link its keep
   */
  @JsonTypeName("open")
  record Open(long draft, Row head, byte[] part, int holes, @Nullable Link held) implements Note {}

  /**
   * The encoded {@link PagePart} for a placement, with new holes; null if no result could hold it.
   *
   * @param size about how many bytes it adds to the result
   */
  @JsonTypeName("fill")
  record Fill(Placement placement, byte @Nullable [] part, int size, int holes) implements Note {
    /** The bytes of an encoded part that are neither its URL nor its value. */
    private static final int ENVELOPE = 36;

    public static Fill of(Placement placement, PagePart part, int holes) {
      byte[] bytes = part.toBytes();
      return new Fill(
          placement, bytes, Math.max(1, bytes.length - part.url().length() - ENVELOPE), holes);
    }

    public static Fill tooLarge(Placement placement) {
      return new Fill(placement, null, 0, 0);
    }
  }

  /** A candidate for a list's next page. The last one pushed is tried first. */
  @JsonTypeName("push")
  record Push(Placement list, Link link) implements Note {}

  /** This page of a list is done with, so the next may load. */
  @JsonTypeName("advance")
  record Advance(Placement list) implements Note {}

  /**
   * A result that still has to pass its steps, or the head of a draft. Stored reports may also hold
   * a join's rows in this form.
   *
   * @param retry the event that would make it again
   * @param again for a draft, the task that would
   */
  @JsonTypeName("row")
  record Row(Result result, @Nullable ObjectNode retry, @Nullable PageTask again) implements Note {}

  /**
   * A row of the task's file in a join, encoded as the crawl stage stores it.
   *
   * @param key what it is found by; null in the main file, and if it can match nothing
   */
  @JsonTypeName("joinRow")
  record JoinRow(byte @Nullable [] key, byte[] stored) implements Note {}

  /** The job fails as a whole, as a join does when one of its files fails. */
  @JsonTypeName("failed")
  record Failed(Failure failure) implements Note {}

  /** The task was redirected, and goes on only if no other task gets a page at the target. */
  @JsonTypeName("moved")
  record Moved(PageTask task) implements Note {}

  /** The task got no page at this URL, so another that is redirected there may try it. */
  @JsonTypeName("left")
  record Left(byte[] page) implements Note {}

  /**
   * How many records the task has sent straight to the output topics since its last such note.
   *
   * @param missing for each field, how many of those results lack it; null if none does
   */
  @JsonTypeName("sent")
  record Sent(long results, long failures, @Nullable Map<String, Long> missing) implements Note {}

  /** A result of a watched job, which the task has sent straight to the results topic. */
  @JsonTypeName("saw")
  record Saw(Result result) implements Note {}

  /**
   * A failure of a watched job says that a page does not exist. It has the URL if the page was one
   * record.
   */
  @JsonTypeName("absent")
  record Absent(int status, @Nullable String url) implements Note {}

  /** A watched job has read a further page of a list: inside a value, or of results. */
  @JsonTypeName("paged")
  record Paged(boolean inValue) implements Note {}

  /** What a watched job has found on a page that leads to records. */
  @JsonTypeName("listed")
  record Listed(ListObservation sighting) implements Note {}

  /** The task is kept for a retry, so the job's seen pages must outlive the job. */
  @JsonTypeName("parked")
  record Parked() implements Note {}

  /** From the job's batch: a task that was kept is to run again or, with none, never will. */
  @JsonTypeName("unparked")
  record Unparked(@Nullable Task task) implements Note {}

  /** The task's last note. */
  @JsonTypeName("end")
  record End(boolean cancelled) implements Note {}
}
