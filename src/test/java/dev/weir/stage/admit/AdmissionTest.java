package dev.weir.stage.admit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.Schemas;
import dev.weir.event.Event;
import dev.weir.event.Json;
import dev.weir.stage.job.EventRedactor;
import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.url.UrlPasswords;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdmissionTest {
  private static Admission.Decision admit(byte[] key, byte[] value, List<Job.Header> headers) {
    return Events.ADMISSION.admit(new Admission.Input(3, 7, 7, 1, key, value, headers));
  }

  private static JsonNode refusal(byte[] value, List<Job.Header> headers) {
    Admission.Decision decision = admit(null, value, headers);
    assertThat(decision.admitted()).isFalse();
    assertThat(decision.records())
        .map(OutgoingRecord::channel)
        .containsExactly(OutgoingRecord.Channel.FAILURES);
    Schemas.check("failure", new String(decision.records().get(0).value(), UTF_8));
    return Json.read(decision.records().get(0).value());
  }

  private static byte[] json(String singleQuoted) {
    return singleQuoted.replace('\'', '"').getBytes(UTF_8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'url': 'http://a.test/'                            | not valid JSON at line 1
          {'url': 'http://a.test/', 'url': 'http://b.test/'}  | Duplicate field
          ['http://a.test/']                                  | is a list
          example.org/page                                    | url: 'example.org/page' is not a URL
          {'id': 'x'}                                         | url: is missing
          {'url': 'http://a.test/', 'extarct': '//h1'}        | extarct: unknown key; did you mean "extract"?
          {'url': 'http://a.test/', 'id': {}}                 | id: must be a string
          {'url': 'http://a.test/', 'keep': 3}                | keep: must be an object
          {'url': 'http://a.test/', 'maxPages': 0}            | maxPages: must be a whole number
          {'url': 'http://a.test/', 'steps': ['x']}           | steps: no step is named 'x'
          {'url': 'http://a.test/', 'recipe': 'prodcut'}      | did you mean "product"?
          {'url': 'http://a.test/', 'extract': {'fields': {'price': {'css': '['}}}} | extract.fields.price.css:
          {'url': 'http://a.test/', 'request': {'headers': {'A': 'b\\nC: d'}}}      | line break
          {'url': 'http://a.test/', 'joinKey': 'id', 'join': {'b': {'url': 'http://b.test/'}}} | add each: true
          {'cancel': 'x', 'url': 'http://a.test/'}            | cancel: stands alone
          """)
  void aMistakeNamesItsPlace(String event, String message) {
    JsonNode failure = refusal(json(event), List.of());
    assertThat(failure.get("reason").asText()).isEqualTo("invalid_event");
    assertThat(failure.get("message").asText()).contains(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'url': 'http://a.test/', 'headers': {'Authorization': 'secret'}}",
        "{'url': 'http://a.test/', 'request': {'header': {'Authorization': 'secret'}}}",
        "{'url': 'http://a.test/', 'extract': {'reqest': {'form': {'p': 'secret'}}}}",
        "{'url': 'http://ann:secret@a.test:99999/'}",
        "{'url': 'ann:secret@a.test/page'}",
        "{'url': 'http://ann:secret#1@a.test/'}",
        "{'url': 'http://ann:my/secret@a.test/'}",
        "{'url': 'http:/ann:secret@a.test/', 'maxPages': 0}",
        "{'url': 'http:ann:secret@a.test/', 'maxPages': 0}",
        "{'url': 'http://a.test/', 'request': {'headers': {'Authorization': secret}}}"
      })
  void aRefusalQuotesNoSecret(String event) {
    assertThat(refusal(json(event), List.of()).toString()).doesNotContain("secret");
  }

  @Test
  void fieldsNamedLikeSecretsStay() {
    String event =
        "{'extract':{'fields':{'request':{'fields':{'body':[{'request':%s,'follow':'.'}]}}}}}";
    assertThat(
            EventRedactor.strip(
                    Json.read(json(event.formatted("{'headers':{'A':'b'},'body':'c'}"))))
                .<ObjectNode>without(Event.OMITTED))
        .isEqualTo(Json.read(json(event.formatted("{'method':'POST'}"))));
  }

  @Test
  void aRefusalKeepsIdAndKeep() {
    JsonNode failure =
        refusal(json("{'id': 12, 'url': 'x', 'keep': {'n': 9007199254740993}}"), List.of());
    assertThat(failure.get("id").asText()).isEqualTo("12");
    assertThat(failure.get("keep").toString()).isEqualTo("{\"n\":9007199254740993}");
  }

  @Test
  void anOversizedEventGetsAFailureThatFits() {
    String big = "x".repeat(2 << 20);
    JsonNode failure =
        refusal(
            json("{'id': 'big', 'url': 'http://a.test/', 'keep': {'k': '" + big + "'}}"),
            List.of());
    assertThat(failure.get("id").asText() + " " + failure.get("reason").asText())
        .isEqualTo("big too_large");
    assertThat(failure.toString().length()).isLessThan(1000);
    List<Job.Header> headers = List.of(new Job.Header("h", big.getBytes(UTF_8)));
    assertThat(admit(null, json("http://a.test/"), headers).records().get(0).headers()).isEmpty();
  }

  @Test
  void junkOfAnyKindGetsOneFailure() {
    Random random = new Random(1);
    assertThat(refusal(null, List.of()).get("message").asText()).contains("no value");
    assertThat(refusal(json("{'keep':" + "[".repeat(100_000)), List.of()).get("id").asText())
        .isEqualTo("3-7");
    for (int i = 0; i < 300; i++) {
      byte[] junk = new byte[random.nextInt(40)];
      random.nextBytes(junk);
      assertThat(refusal(junk, List.of()).get("reason").asText()).isEqualTo("invalid_event");
    }
  }

  @Test
  void theIdIsTheEventsThenTheKeyThenThePlace() {
    assertThat(id("k".getBytes(UTF_8), "{'id': 'own', 'url': 'http://a.test/'}")).isEqualTo("own");
    assertThat(id("k".getBytes(UTF_8), " http://a.test/\r\n")).isEqualTo("k");
    assertThat(id(new byte[] {0, (byte) 0xff}, "'http://a.test/'")).isEqualTo("00ff");
    assertThat(id(null, "\uFEFFhttp://a.test/")).isEqualTo("3-7");
  }

  @Test
  void theEventSchemaAgrees() {
    Schemas.check("event", "{\"cancel\": \"x\"}");
    Schemas.check("event", "{\"url\": \"http://a.test/\", \"request\": {\"form\": {\"a\": 1}}}");
    assertThat(Schemas.violations("event", "{\"url\": \"x\", \"extarct\": \"//a\"}")).isNotEmpty();
    assertThat(Schemas.violations("event", "{\"url\": \"x\", \"extract\": {\"cs\": \"a\"}}"))
        .isNotEmpty();
  }

  private static String id(byte[] key, String event) {
    return ((Task) FrontierRecord.of(admit(key, json(event), List.of()).records().get(0).value()))
        .job()
        .id();
  }

  @ParameterizedTest
  @ValueSource(strings = {"https://a.test:8443/@ann", "/users/@{name}", "/a?at=1:2&to=b@c.test"})
  void anAtSignThatIsNoPasswordStays(String url) {
    assertThat(UrlPasswords.remove(url)).isEqualTo(url);
  }
}
