package dev.weir.page.site.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.event.Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jsoup.nodes.Entities;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What counts as a secret, and the spellings in which one is found. */
class SecretSearchTest {
  private static final List<UnaryOperator<String>> ESCAPES =
      List.of(
          text -> URLEncoder.encode(text, UTF_8),
          text -> URLEncoder.encode(text, UTF_8).replace("+", "%20"),
          text ->
              Pattern.compile("%..")
                  .matcher(URLEncoder.encode(text, UTF_8))
                  .replaceAll(found -> found.group().toLowerCase(Locale.ROOT)),
          Entities::escape,
          text -> each(text, c -> "&#" + c + ";"),
          text -> each(text, "&#x%X;"::formatted),
          text -> Json.object().textNode(text).toString().replace("/", "\\/"),
          text ->
              each(
                  text,
                  c ->
                      Character.toString(c)
                          .chars()
                          .mapToObj("\\u%04x"::formatted)
                          .collect(Collectors.joining())));

  private static String each(String text, IntFunction<String> escape) {
    return text.codePoints()
        .mapToObj(
            c -> c < 128 && Character.isLetterOrDigit(c) ? Character.toString(c) : escape.apply(c))
        .collect(Collectors.joining());
  }

  private static SecretSearch search(String value) {
    return new SecretSearch(List.of(new Secret("test", value)));
  }

  private static boolean isIn(String secret, byte[] body) throws IOException {
    return search(secret).isIn(new ByteArrayInputStream(body));
  }

  @Test
  void aSecretIsFoundUnderAnyTwoEscapes() throws IOException {
    Random random = new Random(1);
    int[] alphabet = "abcXYZ019 +/=&%<>\"'\\#;?:@äя語😀".codePoints().toArray();
    for (int round = 0; round < 2000; round++) {
      String secret =
          "k"
              + random
                  .ints(10, 0, alphabet.length)
                  .mapToObj(i -> Character.toString(alphabet[i]))
                  .collect(Collectors.joining())
              + "z";
      String echo = secret;
      for (int depth = random.nextInt(3); depth > 0; depth--) {
        echo = ESCAPES.get(random.nextInt(ESCAPES.size())).apply(echo);
      }
      assertThat(isIn(secret, ("<p>" + echo + "</p>").getBytes(UTF_8))).as(echo).isTrue();
      assertThat(search(secret).redact("<p>" + echo + "</p>"))
          .as(echo)
          .contains("REDACTED")
          .startsWith("<p>")
          .endsWith("</p>");
    }
  }

  @Test
  void aSecretIsFoundAnywhereInBase64() {
    for (String before : List.of("", "a", "ab", "ann:")) {
      byte[] bytes = (before + "pä$$>>word???" + before).getBytes(UTF_8);
      assertThat(search("pä$$>>word???").isIn(Base64.getEncoder().encodeToString(bytes))).isTrue();
      assertThat(search("pä$$>>word???").isIn(Base64.getUrlEncoder().encodeToString(bytes)))
          .isTrue();
    }
  }

  @Test
  void aSecretIsFoundInOtherCharsetsAndAcrossChunks() throws IOException {
    assertThat(isIn("пароль", "a пароль b".getBytes("windows-1251"))).isTrue();
    assertThat(isIn("pässword", "p%E4ssword p&auml;".getBytes(ISO_8859_1))).isTrue();
    assertThat(isIn("password", "a password".getBytes(UTF_16LE))).isTrue();
    assertThat(isIn("ab12cd34", "100%ab12cd34".getBytes(UTF_8))).isTrue();
    for (int pad = 65_700; pad < 65_900; pad += 7) {
      assertThat(isIn("a/b/c/d", (" ".repeat(pad) + "a%2Fb%2Fc%2Fd").getBytes(UTF_8))).isTrue();
    }
    assertThat(isIn("password", ("%25".repeat(50_000) + "passwore").getBytes(UTF_8))).isFalse();
  }

  @Test
  void aQuoteThatEndsWithinASecretLosesItsStart() {
    SecretSearch search = search("eyJhbGci/long+token");
    String lead = "x".repeat(300);

    assertThat(search.redact(lead + "=eyJhbGci/lo…\" is no date"))
        .isEqualTo(lead + "=REDACTED…\" is no date");
    assertThat(search.redact("k=eyJhbGci%2Flong%2...")).isEqualTo("k=REDACTED...");
    assertThat(search.redact("$1 is ordinary…")).isEqualTo("$1 is ordinary…");
  }

  @Test
  void aShortSecretCountsAsAWholeWord() {
    assertThat(search("4711").redact("pin%3D4711, item 147110"))
        .isEqualTo("pin%3DREDACTED, item 147110");
    assertThat(search("2").redact("page=2")).isEqualTo("page=2");
  }

  @ParameterizedTest
  @CsvSource({
    "Authorization,x,true",
    "cookie,a=b,true",
    "X-Access,x,true",
    "Zugang,x,true",
    "accept-language,de,false",
    "From,a@example.org,false",
    "Sec-Fetch-Mode,navigate,false",
    "Cookie,'',false"
  })
  void everyHeaderIsSecretButTheKnownHarmlessOnes(String name, String value, boolean is) {
    assertThat(Secret.isInHeader(name, value)).isEqualTo(is);
  }

  @ParameterizedTest
  @CsvSource({
    "X-Access,open-sesame,open-sesame",
    "Authorization,Bearer letmein,letmein",
    "Cookie,lang=deutsch; back=/shop/lamps/and-more; id=\"s%3Aabc123def\",s:abc123def",
    "X-Client,mobile,",
    "X-Api-Version,2024-03-05,",
    "X-Forwarded-For,192.168.100.200,"
  })
  void aMereSettingIsNotLookedFor(String name, String value, String sought) {
    assertThat(Secret.inHeader("test", name, value))
        .extracting(Secret::value)
        .isEqualTo(sought == null ? List.of() : List.of(sought));
  }

  @Test
  void basicAuthenticationHoldsAPasswordOrAKey() {
    assertThat(Secret.inHeader("test", "Authorization", Request.basic("annsmith:geheim")))
        .extracting(Secret::value)
        .containsExactly("YW5uc21pdGg6Z2VoZWlt", "geheim");
    assertThat(Secret.inHeader("test", "Authorization", Request.basic("key_123:")))
        .extracting(Secret::value)
        .contains("key_123");
  }
}
