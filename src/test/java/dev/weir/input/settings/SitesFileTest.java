package dev.weir.input.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.fetch.net.Proxies;
import dev.weir.fetch.net.Proxy;
import dev.weir.input.InputException;
import dev.weir.page.site.SettingValue;
import dev.weir.page.site.Site;
import dev.weir.page.site.Sites;
import dev.weir.stage.frontier.pace.Politeness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SitesFileTest {
  private static final Site OPTIONS =
      Site.of(
          new Politeness(8, 4, Duration.ofMillis(250)),
          2,
          false,
          "Weir",
          Proxies.of(List.of("usual.test"), Map.of()),
          true);
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "KEY",
          "hunter2",
          "ODD",
          "hunter2 @/:#?%+",
          "EMPTY",
          "",
          "BLANK",
          " ",
          "TWO",
          "hunter2\nB: c");
  @TempDir Path folder;

  private SitesFile read(String text) throws IOException {
    return new SitesFile(
        Files.writeString(folder.resolve("sites.yaml"), text), OPTIONS, ENVIRONMENT);
  }

  @ParameterizedTest
  @CsvSource({
    "shop.test,3,4",
    "a.shop.test,1,7",
    "deep.a.shop.test,1,7",
    "b.shop.test,1,8",
    "x.eu.shop.test,5,7",
    "myshop.test,3,4",
    "xn--bcher-kva.test,9,4",
    "::1,6,4"
  })
  void eachSettingComesFromTheMostSpecificKeyThatHasIt(String host, int retries, int perHost)
      throws IOException {
    Sites sites =
        read("""
        b.shop.test: {perHost: 8}
        *.eu.shop.test: {retries: 5}
        "*.Shop.Test.": {retries: 1, perHost: 7}
        Bücher.test: {retries: 9}
        "::1": {retries: 6}
        *:
          retries: 3
        """)
            .get();

    assertThat(List.of(sites.of(host).retries(), sites.of(host).perHost()))
        .containsExactly(retries, perHost);
    assertThat(sites.of(host).delay()).isEqualTo(OPTIONS.delay());
  }

  @Test
  void secretsAreFilledInAsTheyAreAndNeverShown() throws IOException {
    Files.writeString(folder.resolve("token"), "\uFEFFhunter2$1\r\n");
    Sites sites =
        read("""
        "*": {proxies: ["socks5://ann:${ODD}@one.test", "two.test:3128"]}
        near.test: {proxies: []}
        shop.test:
          headers: {A: "Bearer ${file:token}", B: "$${KEY} $5"}
          login: {url: "https://shop.test/?t=${KEY}", submit: {p: "${KEY}", pin: 0042}, loggedIn: //b}
        """)
            .get();
    Site shop = sites.of("shop.test");

    assertThat(shop.headers().values())
        .extracting(SettingValue::text)
        .containsExactly("Bearer hunter2$1", "${KEY} $5");
    assertThat(shop.proxies().https())
        .extracting(Proxy::password)
        .containsExactly(ENVIRONMENT.get("ODD"), "");
    assertThat(shop.login().values().toString()).contains("hunter2", "0042");
    assertThat(sites.of("near.test").proxies().https()).isEmpty();
    assertThat(shop.toString()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      a.test: {dealy: 1s}                              | a.test.dealy: unknown key; did you mean "delay"?
      a.test: {delay: soon}                            | a.test.delay: 'soon' is not a duration
      a.test: {perHost: 0}                             | a.test.perHost: takes a whole number from 1
      a.test: {retryStatus: [200]}                     | a.test.retryStatus: takes a whole number from 400 to 599
      a.test: {charset: klingon}                       | a.test.charset: is not known
      a.test: {proxies: }                              | a.test.proxies: has no value
      a.test: {blockedIf: {css: 'a[', all: true}}      | a.test.blockedIf.
      delay: 1s                                        | delay: is a setting, not a host
      'https://ann:hunter2@a.test/': {}                | is not a host name
      'a.test:8080': {}                                | a.test:8080: is not a host name
      'a.*.test': {}                                   | is not a host name
      {a.test: {}, A.test: {}}                         | a.test: is named twice
      [a.test]                                         | must map host names
      a.test: {headers: {K: '${NOPE}'}}                | a.test.headers.K: the variable NOPE is not set
      a.test: {headers: {K: '${EMPTY}'}}               | the variable EMPTY is empty
      a.test: {proxies: ['${BLANK}']}                  | the variable BLANK is empty
          a.test: {login: {url: 'https://a.test/', submit: {p:hunter2}, loggedIn: //b}} | a space after each colon
          a.test: {headers: {K: '${TWO}'}}                 | the value of K holds a line break
      a.test: {headers: {K: '${file:gone}'}}           | gone: no such file
      a.test: {headers: {K: '${KEY:-hunter2}'}}        | write a secret as ${NAME}
      a.test: {headers: {K: *hunter2}}                 | put it in quotes
      a.test: {headers: {'K: hunter2': }}              | a header's name may hold only
      a.test: {userAgent: '${KEY}'}                    | a.test.userAgent: takes no ${...}
      a.test: {proxies: ['ftp://ann:${KEY}@p.test']}   | a.test.proxies[0]: the scheme must be
      a.test: {proxies: ['p.test', 'a:hunter2/@p']}    | a.test.proxies[1]: write [scheme://]
      '*': {headers: {K: '${KEY}'}}                    | *.headers.K: would send a credential to every host
      '*': {headers: {Authorization: hunter2}}         | would send a credential to every host
      '*': {login: {}}                                 | *.login: would be for every host
      a.test: {login: {url: 'https://a.test/', loggedIn: //b}}                         | a.test.login.submit: is missing
      a.test: {login: {url: 'https://b.test/', submit: {p: hunter2}, loggedIn: //b}}   | a.test.login.url: is on b.test
      a.test: {login: {url: 'http://a.test/', submit: {p: '${KEY}'}, loggedIn: //b}}   | add allowHttp: true
      ` `                                              | the file is empty
      """)
  void aMistakeNamesItsPlaceAndNoSecret(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("sites.yaml")
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aChangeIsTakenUpOnceItHasSettledAndABrokenOneNever() throws IOException {
    Path secret = Files.writeString(folder.resolve("key"), "one");
    String text = "a.test: {headers: {K: '${file:key}'}}";
    SitesFile file = read(text);
    Supplier<String> settled =
        () -> {
          file.refresh();
          file.refresh();
          return file.get().of("a.test").headers().get("K").text() + " " + file.isSound();
        };
    Sites first = file.get();
    assertThat(settled.get()).isEqualTo("one true");

    Files.writeString(secret, "tw");
    file.refresh();
    assertThat(file.get()).isSameAs(first);
    Files.writeString(secret, "two");
    assertThat(settled.get()).isEqualTo("two true");

    for (String broken : List.of("", "a.test: {", text.replace("key", "later"))) {
      Files.writeString(folder.resolve("sites.yaml"), broken);
      assertThat(settled.get()).isEqualTo("two false");
    }
    Files.writeString(folder.resolve("later"), "three");
    assertThat(settled.get()).isEqualTo("three true");
  }
}
