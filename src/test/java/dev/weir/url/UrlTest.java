package dev.weir.url;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UrlTest {
  private static final Url PAGE = Url.parse("https://example.org/forum/77?p=1#top");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ?p=2                       | https://example.org/forum/77?p=2
      ''                         | https://example.org/forum/77?p=1
      '#end'                     | https://example.org/forum/77?p=1#end
      my file (1).html           | https://example.org/forum/my%20file%20(1).html
      /a[1]                      | https://example.org/a[1]
      /50%                       | https://example.org/50%
      /%E4%B8%AD                 | https://example.org/%E4%B8%AD
      ../../../a/./%2e%2E/b      | https://example.org/b
      \\a\\b                     | https://example.org/a/b
      //Other.ORG:443            | https://other.org/
      https:page                 | https://example.org/forum/page
      HTTP://bücher.example:80/é | http://xn--bcher-kva.example/%C3%A9
      http://[0:0::1]:81         | http://[::1]:81/
      """)
  void linksResolveAsInABrowser(String link, String target) {
    assertThat(PAGE.resolve(link)).hasToString(target);
  }

  @Test
  void lineBreaksAndTabsAreDroppedAnywhere() {
    assertThat(PAGE.resolve("\1 ht\ntp://exam\r\nple.com/a\tb \n"))
        .hasToString("http://example.com/ab");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mailto:a@example.org",
        "javascript:void(0)",
        "java\nscript:x",
        "file:///etc/hosts",
        "ftp://a/",
        "http://",
        "http://a b/",
        "http://a:99999/"
      })
  void linksThatAreNotHttpLeadNowhere(String link) {
    assertThat(PAGE.resolve(link)).isNull();
    assertThat(Url.of(Path.of("page.html")).resolve(link)).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0x7f.1",
        "2130706433",
        "0177.0.0.01",
        "127.1",
        "127.0.1",
        "0X7F000001",
        "127.0.0.1.",
        "１２７.0.0.1",
        "%31%32%37.0.0.1",
        "[::ffff:127.0.0.1]"
      })
  void oneAddressHasOneName(String host) {
    assertThat(Url.parse("http://" + host + "/")).hasToString("http://127.0.0.1/");
    assertThat(PAGE.resolve("//" + host).host()).isEqualTo("127.0.0.1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.2.3.4.5",
        "256.0.0.1",
        "1.2.3.256",
        "4294967296",
        "09.0.0.1",
        "example.1",
        "1.-1.1",
        "99999999999999999999999"
      })
  void aHostThatEndsInANumberMustBeAnAddress(String host) {
    assertThat(Url.parse("http://" + host + "/")).isNull();
  }

  @Test
  void namesWithDigitsAndAFinalDotAreNames() {
    assertThat(Url.parse("http://1.2.3.4a/").host()).isEqualTo("1.2.3.4a");
    assertThat(Url.parse("http://Example.org./").host()).isEqualTo("example.org");
  }

  @ParameterizedTest
  @CsvSource({
    "file:///data/my file.xml, /data/my file.xml",
    "FILE:/data/my%20file.xml, /data/my file.xml",
    "file://localhost/a/../b#part, /b",
    "file:///50%/a+b[1].xml, /50%/a+b[1].xml"
  })
  void fileUrlsAreReadAsUsersTypeThem(String text, String path) {
    Url url = Url.parse(text);
    assertThat(url.file()).isEqualTo(Path.of(path));
    assertThat(Url.parse(url.toString())).isEqualTo(url);
  }

  @Test
  void aRelativeFileStartsInTheWorkingFolder() {
    assertThat(Url.parse("file:../a.xml").file())
        .isEqualTo(Path.of("../a.xml").toAbsolutePath().normalize());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"file://server/a.xml", "file:", "file://", "file:///a%00b", "example.org", ""})
  void otherTextIsNoUrl(String text) {
    assertThat(Url.parse(text)).isNull();
  }

  @Test
  void partsComeOffCleanly() {
    Url url = Url.parse("http://ann:p%40ss@example.org/a#b");
    assertThat(url.credentials()).isEqualTo("ann:p@ss");
    assertThat(url.origin()).isEqualTo("http://example.org:80");
    assertThat(url.withoutCredentials().withoutFragment()).hasToString("http://example.org/a");
  }

  @Test
  void anyLinkResolvesToAUrlThatReadsBackAsItself() {
    String[] pieces = {
      "/", "//", "\\", ".", "..", "%", "%2e", "%00", "?", "#", ":", "@", "[", "]", " ", "\n", "é",
      "\ud800", "0x", "1", "a", "http:", "file:", "xn--", "::"
    };
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String link =
          random
              .ints(random.nextInt(8), 0, pieces.length)
              .mapToObj(n -> pieces[n])
              .collect(Collectors.joining());
      for (Url url : Arrays.asList(PAGE.resolve(link), Url.parse(link))) {
        if (url != null) {
          assertThat(Url.parse(url.toString())).as(link).isEqualTo(url);
        }
      }
    }
  }
}
