package dev.weir.stage.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.stage.store.Tables;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which events share a memory and a schedule. */
class VariantsTest {
  private static final String ITEMS = "{'css': 'p', 'each': true, 'fields': {'sku': '.'}}";

  private final WatchRig rig = new WatchRig(1);

  @BeforeEach
  void publish() {
    rig.site.put("/", "<p>all</p><b>bold</b>");
    List.of("lamp", "chair", "desk").forEach(word -> rig.site.put("/?" + word, "<p>" + word));
  }

  private static String event(String more) {
    return "{'id': 'shop', 'url': 'http://shop.test/', 'extract': %s, 'watch': {'name': 'w', 'key': 'sku'}%s}"
        .formatted(ITEMS, more.isEmpty() ? "" : ", " + more);
  }

  private static String search(String word) {
    return event("'request': {'body': '" + word + "'}");
  }

  private static String repeated(String event) {
    return event.replace("'name': 'w'", "'name': 'w', 'every': '1m'");
  }

  private static String signedIn(String authorization) {
    return event("'request': {'headers': {'Authorization': '" + authorization + "'}}");
  }

  private static String jwt(String claims) {
    byte[] json = claims.replace('\'', '"').getBytes(UTF_8);
    return signedIn(
        "Bearer e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(json) + ".c2ln");
  }

  private List<String> scheduledRounds() {
    while (!rig.rounds.isEmpty()) {
      rig.send(rig.rounds.remove());
    }
    return rig.finish();
  }

  static Stream<List<String>> differentEvents() {
    String template =
        event("'keep': {'q': 'Q'}").replace(ITEMS, "{'url': '/?{q}', 'follow': " + ITEMS + "}");
    return Stream.of(
        List.of(event(""), search("lamp")),
        List.of(search("lamp"), search("chair")),
        List.of(event(""), event("'request': {'headers': {'X-User': 'lamp'}}")),
        List.of(
            event("").replace("//shop", "//ann:a@shop"),
            event("").replace("//shop", "//bob:a@shop")),
        List.of(signedIn("Bearer one"), signedIn("Bearer two")),
        List.of(jwt("{'sub': 'ann'}"), jwt("{'sub': 'bob'}")),
        List.of(template.replace("Q", "lamp"), template.replace("Q", "chair")),
        List.of(
            event(""),
            "{'url': 'http://shop.test/', 'recipe': 'product', 'watch': {'name': 'w'}}"));
  }

  @ParameterizedTest
  @MethodSource("differentEvents")
  void eventsThatAskForDifferentThingsHaveAMemoryEach(List<String> events) {
    rig.site.put("/", "<h1>Shop</h1><p>all");
    for (String event : events) {
      assertThat(rig.round(event)).singleElement().asString().startsWith("new");
    }
    assertThat(rig.changes.get(0).get("variant").asText()).isEqualTo("2");

    events.forEach(event -> assertThat(rig.round(event)).isEmpty());
    assertThat(rig.status).hasSize(2);
  }

  static Stream<List<String>> sameEvents() {
    String named = "'name': 'w', 'variant': 'ann'";
    return Stream.of(
        List.of(
            event("").replace("//shop", "//ann:old@shop"),
            event("").replace("//shop", "//ann:new@shop")),
        List.of(jwt("{'sub': 'ann', 'exp': 1}"), jwt("{'sub': 'ann', 'exp': 2}")),
        List.of(
            signedIn("Bearer one").replace("'name': 'w'", named),
            signedIn("Bearer two").replace("'name': 'w'", named)),
        List.of(
            event("'request': {'json': {'a': 1, 'b': 2}}"),
            event("'request': {'json': {'b': 2, 'a': 1}}")),
        List.of(event(""), event("'request': {'timeout': '5s', 'headers': {'User-Agent': 'x'}}")),
        List.of(
            event("'keep': {'day': 1}"),
            event("'keep': {'day': 2}").replace("'shop'", "'tuesday'")),
        List.of(search("lamp"), search("lamp").replace("'css': 'p'", "'css': 'body p'")));
  }

  @ParameterizedTest
  @MethodSource("sameEvents")
  void aNewPasswordOrAnEditKeepsTheMemory(List<String> events) {
    assertThat(rig.round(events.get(0))).hasSize(1);

    assertThat(rig.round(events.get(1))).isEmpty();
    assertThat(rig.status).hasSize(1);
  }

  @Test
  void threeSearchesAtOneUrlHaveAScheduleEach() {
    Stream.of("lamp", "chair", "desk").forEach(word -> rig.send(repeated(search(word))));
    rig.finish();
    assertThat(scheduledRounds()).containsExactly("new chair", "new desk", "new lamp");

    rig.site.put("/?chair", "<p>stool");
    rig.pass(Duration.ofMinutes(1));
    assertThat(rig.rounds).hasSize(3);
    assertThat(scheduledRounds()).containsExactly("gone chair", "new stool");

    rig.round("{'forget': 'w'}");
    rig.round(repeated(search("desk")));
    assertThat(scheduledRounds()).containsExactly("new desk");
    assertThat(rig.status).hasSize(3);
    rig.round("{'cancel': 'shop'}");
    rig.round("{'forget': 'w'}");
    assertThat(rig.status).isEmpty();
    assertThat(Tables.size(rig.table)).as("the epoch and the cancel are left").isLessThan(4);
  }

  @Test
  void twoQueriesThatAreSentTogetherAreNoEdit() {
    String bold = event("").replace("'css': 'p'", "'css': 'b'");
    rig.send(event(""));
    assertThat(rig.round(bold)).containsExactly("new all", "new bold");

    assertThat(rig.round(event(""))).isEmpty();
    assertThat(rig.round(bold)).isEmpty();
  }

  @Test
  void aNewQueryInFrontOfAKnownOneDoesNotTakeItsMemory() {
    String bold = event("").replace("'css': 'p'", "'css': 'b'");
    rig.round(event(""));
    rig.send(bold);
    assertThat(rig.round(event(""))).isEmpty();

    rig.send(bold);
    assertThat(rig.round(event(""))).containsExactly("new bold");
  }

  @Test
  void allEventsOfARunAreSentTogether() {
    rig.beginRun();
    rig.round(event(""));
    rig.pass(Duration.ofHours(1));

    assertThat(rig.round(event("").replace("'css': 'p'", "'css': 'b'")))
        .containsExactly("new bold");
  }

  @Test
  void anEditReplacesTheScheduleEvenWhileOneOfItsRoundsIsOnItsWay() {
    rig.round(repeated(event("")));
    scheduledRounds();
    rig.pass(Duration.ofMinutes(1));
    rig.round(repeated(event("").replace("'css': 'p'", "'css': 'p, b'")));

    assertThat(scheduledRounds()).isEmpty();
    assertThat(scheduledRounds()).containsExactly("new bold");
    assertThat(rig.status).hasSize(1);
  }

  @Test
  void manySearchesGetTheNumbersInTurn() {
    for (int n = 0; n < 40; n++) {
      rig.round(search("q" + n));
      assertThat(rig.changes.get(0).path("variant").asInt(1)).isEqualTo(n + 1);
    }
  }
}
