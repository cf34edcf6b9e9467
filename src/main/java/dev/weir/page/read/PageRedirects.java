package dev.weir.page.read;

import dev.weir.event.Reason;
import dev.weir.page.call.Redactor;
import dev.weir.recipe.link.LinkFilter;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.Render;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.job.PageKey;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.outgoing.TaskRecords;
import java.util.Arrays;

/** How a page ends that redirects, or refreshes, to where its own queue cannot follow. */
public final class PageRedirects {
  private PageRedirects() {}

  /** The records with which a page leaves this queue as {@code next}. */
  public static TaskRecords leave(PageTask task, PageTask next, RecordLimits limits) {
    Paging paging = task.link().paging();
    if (paging != null
        && paging.kind() == Paging.Kind.LINK
        && !next.queue().equals(task.link().url().host())
        && !Query.of(task.link().query()).mayVisit(next.url(), paging)) {
      return new PageOutput(task, limits).skip("redirects to another site, " + next.queue());
    }
    TaskOutput output = new TaskOutput(task, task.cookies(), limits);
    return isCrawled(task) ? output.moved(next) : output.handOn(next);
  }

  /** Whether the page has been redirected to where its link's {@code except} does not let it go. */
  public static boolean isExcepted(PageTask task) {
    return task.hop() != null && LinkFilter.excepts(task.link(), task.url());
  }

  /** Ends such a page. A crawl passes over it, but a {@code follow} owes an answer. */
  public static TaskRecords excepted(PageTask task, Redactor redactor, RecordLimits limits) {
    String why = "redirects to " + task.url().shown() + ", which except leaves out";
    PageOutput output = new PageOutput(task, limits);
    return task.pagedBy(Paging.Kind.LINK)
        ? output.skip(why)
        : output.endWith(Reason.EXTRACT_ERROR, redactor.of("the link " + why), 0, task.attempts());
  }

  /**
   * Whether a rendered page of a crawl has gone on to another page by itself. One that has only
   * changed its parameters has not, since some do so anew on every visit.
   */
  static boolean isByScript(PageTask task, PageTask moved, Render render) {
    return isCrawled(task)
        && render.actions().isEmpty()
        && !task.url().isFile()
        && !task.url().withQuery(null).equals(moved.url().withQuery(null))
        && !Arrays.equals(PageKey.of(task), PageKey.of(moved));
  }

  public static boolean isCrawled(PageTask task) {
    return PageKey.isCrawled(task.link(), task.placement());
  }
}
