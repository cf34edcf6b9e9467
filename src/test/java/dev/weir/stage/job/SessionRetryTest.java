package dev.weir.stage.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.value.Link;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Events;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.progress.Batching;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A session that a job has opened with its own form may have ended by the time of a retry. */
class SessionRetryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | sid=1 | "//h1"                          | false
          true  | sid=1 | {"css": "h1", "required": true} | true
          true  | sid=1 | {"css": "h1", "blockedIf": "//form"} | true
          true  | sid=1 | {"fields": {"a": {"css": "h1", "required": true}}} | true
          true  | sid=1 | {"css": "li", "each": true, "fields": {"a": {"css": "b", "required": true}}} | false
          true  |       | "//h1"                          | true
          false | sid=1 | "//h1"                          | true
          """)
  void aPageBehindAFormIsKeptForARetryOnlyIfItHasACheck(
      boolean form, String cookie, String query, boolean kept) {
    String event =
        "{\"id\": \"a\", \"url\": \"http://a.test/\", \"extract\": {\"css\": \"form\", %s\"follow\": %s}}"
            .formatted(form ? "\"submit\": {}, " : "", query);
    Admission.Input input = new Admission.Input(0, 0, 0, 1, null, event.getBytes(UTF_8), List.of());
    Admission admission = new Admission(Events.DEFAULTS, Events.LIMITS, Batching.BY_ID);
    Job job = ((Task) FrontierRecord.of(admission.admit(input).records().get(0).value())).job();
    Url url = Url.ofStored("http://a.test/account");
    Cookies cookies = Cookies.NONE.with(url.http(), cookie == null ? List.of() : List.of(cookie));
    Link link = new Link(url, Request.GET, query, Json.object(), null);
    PageTask task = PageTask.of(job, 1, link, null, null, List.of(), cookies);

    TaskOutput output = new TaskOutput(task, cookies, Events.LIMITS);
    output.failure(task.failure(Reason.TIMEOUT, "too slow", 0, 3));
    List<OutgoingRecord> records = new ArrayList<>();
    output.end().drain(records::add);

    assertThat(records).anyMatch(record -> record.channel() == OutgoingRecord.Channel.FAILURES);
    assertThat(
            records.stream()
                .filter(record -> record.channel() == OutgoingRecord.Channel.CRAWL)
                .anyMatch(record -> CrawlRecord.of(record.value()) instanceof BatchCommand.Failed))
        .isEqualTo(kept);
  }
}
