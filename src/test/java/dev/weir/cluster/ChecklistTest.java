package dev.weir.cluster;

import static dev.weir.cluster.Answer.Kind.DONE;
import static dev.weir.cluster.Answer.Kind.FAILURES;
import static dev.weir.cluster.Answer.Kind.RESULTS;
import static dev.weir.cluster.Deployment.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The fault run proves only as much as its checklist notices. */
class ChecklistTest {
  private static final String CLOSING = "{'id': '1', 'results': 2, 'failures': 0}";

  private final Checklist checklist =
      new Checklist(
          2,
          n ->
              n == 0
                  ? new Checklist.Expected(List.of(json("'page'")), false)
                  : new Checklist.Expected(List.of(json("'a'"), json("'b'")), true));

  @BeforeEach
  void sendTwoEvents() {
    checklist.expectUpTo(2);
  }

  @Test
  void eventIsAnsweredOnlyWithAllItsRecordsInAnyOrder() {
    check(RESULTS, "{'id': '1', 'value': 'b'}");
    check(DONE, CLOSING);
    assertThat(checklist.answered(1)).isZero();
    assertThat(checklist.describeUnanswered()).endsWith("[0, 1 (lacks 1 of 2 results)]");

    check(RESULTS, "{'id': '1', 'value': 'a'}");
    assertThat(checklist.answered(1)).isOne();
    assertThat(checklist.unanswered()).isOne();
  }

  @Test
  void secondCopyOfAnyRecordFails() {
    check(RESULTS, "{'id': '0', 'value': 'page'}");
    check(RESULTS, "{'id': '1', 'value': 'a'}");
    check(DONE, CLOSING);

    assertFails(RESULTS, "{'id': '0', 'value': 'page'}", "doubled");
    assertFails(RESULTS, "{'id': '1', 'value': 'a'}", "doubled");
    assertFails(DONE, CLOSING, "doubled");
  }

  @Test
  void unexpectedRecordFails() {
    assertFails(RESULTS, "{'id': '0', 'value': 'other'}", "wrong");
    assertFails(RESULTS, "{'id': '2', 'value': 'a'}", "no event has the id");
    assertFails(DONE, "{'id': '1', 'results': 3, 'failures': 0}", "wrong");
    assertFails(DONE, "{'id': '0', 'results': 1, 'failures': 0}", "no further done");
    assertFails(FAILURES, "{'id': '0'}", "has a failure");
  }

  private void check(Answer.Kind kind, String body) {
    checklist.check(new Answer(kind, "", json(body), List.of()));
  }

  private void assertFails(Answer.Kind kind, String body, String message) {
    assertThatThrownBy(() -> check(kind, body)).hasMessageContaining(message);
  }
}
