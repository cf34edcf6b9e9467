package dev.weir.page.call;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.fetch.http.WebStorage;
import dev.weir.page.site.secret.Secret;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SessionTokensTest {
  private static List<String> secrets(SessionTokens tokens) {
    return tokens.secrets().stream().map(Secret::value).toList();
  }

  @Test
  void onlyTheTokensInStorageAreSecret() {
    ObjectNode json = Json.object();
    json.putObject("local")
        .put("token", "first-one")
        .put("lastProject", "0b0e8a52-7c1d-4f4e-9a57-3f2a6c1d9e10")
        .put("user", "{\"id\":\"64b7f0c2a1d3e4f5a6b7c8d9\",\"accessToken\":\"second-one\"}")
        .put("persist:root", "{\"app\":\"{\\\"jwt\\\":\\\"third-one\\\"}\"}")
        .put("t", "a1".repeat(20));

    assertThat(
            secrets(
                SessionTokens.of(
                    "site",
                    Map.of(),
                    List.of(),
                    new SessionTokens.OfApp(new WebStorage(json), Map.of()),
                    0)))
        .containsExactlyInAnyOrder("first-one", "second-one", "third-one", "a1".repeat(20));
  }

  @Test
  void aTokenIsSecretByItselfWhateverStandsAroundItInItsHeader() {
    assertThat(
            secrets(
                SessionTokens.of(
                    "site",
                    Map.of("X-Auth", "ann:tok9f8e7d6c"),
                    List.of("tok9f8e7d6c"),
                    SessionTokens.OfApp.NONE,
                    0)))
        .contains("tok9f8e7d6c");
  }
}
