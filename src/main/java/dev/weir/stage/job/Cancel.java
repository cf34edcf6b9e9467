package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeName;

/**
 * Stops the jobs with an id that came before it. It goes to every partition of the frontier and
 * crawl topics.
 *
 * @param position as {@link Job#position}
 * @param lazy it is for one page, which is not worth a search of a large backlog
 */
@JsonTypeName("cancel")
public record Cancel(String id, int partition, long position, long timestamp, boolean lazy)
    implements FrontierRecord, CrawlRecord {
  /** Positions order the records of one partition; across partitions only timestamps can. */
  public boolean stops(Job job) {
    return job.partition() == partition ? job.position() < position : job.timestamp() <= timestamp;
  }
}
