package dev.weir.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.app.ClusterException;
import dev.weir.app.client.Client;
import dev.weir.app.jobs.JobStatus;
import dev.weir.app.jobs.Jobs;
import dev.weir.event.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The jobs that the fault run pauses and retries. Each has single pages and a crawl. For one
 * thread.
 */
final class SteeredJobs implements AutoCloseable {
  private static final int PAGES = 24;
  private static final int WIDTH = 4;

  /** How many of a job's answers {@link #breakSome} turns into failures. */
  static final int BROKEN = PAGES / 2 + WIDTH / 2;

  private final Deployment weir;
  private final Site site;
  private final Checklist checklist;
  private final Client client;
  private final Map<String, List<Answer>> answers = new LinkedHashMap<>();

  SteeredJobs(Deployment weir, Site site, Checklist checklist) {
    this.weir = weir;
    this.site = site;
    this.checklist = checklist;
    client = new Client(weir.cluster(), weir.names);
  }

  String newId() {
    String id = "job" + answers.size();
    answers.put(id, new ArrayList<>());
    return id;
  }

  void breakSome(String id) {
    IntStream.range(0, PAGES / 2).forEach(i -> site.broken.add("/page/" + id + "-" + i));
    IntStream.range(0, WIDTH / 2)
        .forEach(i -> site.broken.add("/tree/%s.%d/%d/1".formatted(id, i, WIDTH)));
  }

  void sendEvents(String id) {
    for (int i = 0; i < PAGES; i++) {
      send(Json.object().put("id", id).put("url", site.url(i, "/page/" + id + "-" + i)));
    }
    send(Deployment.event(id, site.url(0, "/tree/" + id + "/" + WIDTH + "/2"), Site.BRANCHES));
  }

  void send(JsonNode record) {
    checklist.passOver(0);
    weir.send(weir.record(0, null, record.toString()));
  }

  /** False if the answer is not one of these jobs'. */
  boolean take(Answer answer) {
    return answers.containsKey(answer.id()) && answers.get(answer.id()).add(answer);
  }

  List<Answer> answers(String id, Answer.Kind kind) {
    return answers.get(id).stream().filter(answer -> answer.kind() == kind).toList();
  }

  /** Of any id. It is empty while the cluster does not answer. */
  Optional<JobStatus> status(String id) {
    try {
      return Optional.ofNullable(new Jobs(client).status(id));
    } catch (ClusterException e) {
      return Optional.empty();
    }
  }

  /** For a moment when the lag is zero, and all answers have been taken. */
  void assertComplete() {
    for (String id : answers.keySet()) {
      List<JsonNode> expected = new ArrayList<>(Site.tree(id, WIDTH).valueStream().toList());
      IntStream.range(0, PAGES).forEach(i -> expected.add(TextNode.valueOf(id + "-" + i)));
      assertThat(answers(id, Answer.Kind.RESULTS))
          .extracting(Answer::value)
          .containsExactlyInAnyOrderElementsOf(expected);
      JobStatus job =
          Deployment.eventually().until(() -> status(id), Optional::isPresent).orElseThrow();
      assertThat(job)
          .extracting(
              JobStatus::state,
              JobStatus::events,
              JobStatus::results,
              JobStatus::reasons,
              JobStatus::closedFailures)
          .containsExactly(
              JobStatus.State.DONE,
              PAGES + 1L,
              (long) expected.size(),
              Map.of(),
              (long) answers(id, Answer.Kind.FAILURES).size());
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
