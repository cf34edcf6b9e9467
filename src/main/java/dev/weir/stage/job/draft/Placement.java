package dev.weir.stage.job.draft;

/**
 * The place of a page's value inside a result that is still being put together.
 *
 * @param draft the unfinished result, unique within its job
 * @param hole the hole in it, unique within its job
 * @param page 0 for a followed link; from 1 up for the further pages of a list
 * @param whole the page's value may become the whole result's, and then its keep counts too
 */
public record Placement(long draft, long hole, int page, boolean whole) {
  public boolean continuesList() {
    return page > 0;
  }
}
