package dev.weir.stage.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.Events;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.step.Steps;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchedulesTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final String EVENT =
      "{'id': 'news', 'url': 'http://news.test/', 'recipe': 'product', 'watch': {'name': 'news', 'every': '1m'}}";

  private final WatchRig rig = new WatchRig(1);

  @BeforeEach
  void register() {
    rig.site.put("/", "<h1>One</h1>");
    rig.round(EVENT);
  }

  private List<String> runTheOnlyRound() {
    assertThat(rig.rounds).singleElement().asString().doesNotContain("every");
    return rig.round(rig.rounds.remove());
  }

  @Test
  void roundsComeOnTimeAndMissedOnesAreNotMadeUp() {
    assertThat(runTheOnlyRound()).hasSize(1);
    rig.pass(MINUTE.minusSeconds(1));
    assertThat(rig.rounds).isEmpty();
    rig.kill();
    rig.pass(Duration.ofHours(5));
    assertThat(runTheOnlyRound()).isEmpty();

    assertThat(rig.status.values())
        .singleElement()
        .extracting(WatchStatus::nextAt)
        .isEqualTo(rig.now + 1000);
  }

  @Test
  void noRoundIsSentWhileOneWaitsOrRuns() {
    rig.pass(MINUTE);
    assertThat(rig.rounds).hasSize(1);
    rig.send(rig.rounds.remove());
    rig.settle();
    rig.pass(Duration.ofHours(1));
    assertThat(rig.rounds).isEmpty();

    rig.finish();
    rig.pass(MINUTE);
    assertThat(rig.rounds).hasSize(1);
  }

  @Test
  void sendingItAgainReplacesItOnceTheOpenRoundHasEnded() {
    rig.send(rig.rounds.remove());
    rig.send(EVENT.replace("1m", "1d").replace("'id': 'news'", "'id': 'daily'"));
    rig.settle();
    assertThat(rig.rounds).isEmpty();
    rig.finish();
    runTheOnlyRound();
    rig.round("{'cancel': 'news'}");
    rig.pass(Duration.ofHours(23));
    assertThat(rig.rounds).isEmpty();

    rig.pass(Duration.ofHours(1));
    assertThat(rig.rounds).singleElement().asString().contains("daily");
  }

  @Test
  void anOlderEventThatIsAdmittedLateDoesNotReplaceIt() {
    rig.send(EVENT.replace("1m", "9h"));
    rig.offset -= 2;
    rig.send(EVENT.replace("1m", "1h"));
    rig.finish();
    assertThat(rig.status.values())
        .singleElement()
        .extracting(WatchStatus::everyMillis)
        .isEqualTo(Duration.ofHours(9).toMillis());
  }

  @Test
  void aRefusedOrExpiredRoundDoesNotStallIt() {
    rig.admission =
        new Admission(
            new Defaults(null, RecipeCatalog.of(List.of()), Json.object(), Steps.NONE, false),
            Events.LIMITS);
    runTheOnlyRound();
    assertThat(rig.failures).hasSize(1);
    rig.pass(MINUTE);
    assertThat(rig.rounds).hasSize(1);

    rig.rounds.clear();
    rig.pass(Duration.ofMinutes(10));
    assertThat(rig.rounds).hasSize(1);
  }

  @Test
  void aCancelEndsItAndKeepsTheMemory() {
    runTheOnlyRound();
    rig.round("{'cancel': 'news'}");
    rig.pass(Duration.ofHours(1));

    assertThat(rig.rounds).isEmpty();
    assertThat(rig.status.values())
        .singleElement()
        .matches(watch -> watch.id() == null && watch.records() == 1);
  }

  @Test
  void manyThatAreDueAtOnceEachGetOneRound() {
    for (int n = 0; n < 1100; n++) {
      rig.send(EVENT.replace("test/", "test/" + n));
    }
    rig.finish();
    rig.rounds.clear();
    rig.pass(Duration.ofMinutes(10));

    assertThat(rig.rounds).hasSize(1101).doesNotHaveDuplicates();
  }
}
