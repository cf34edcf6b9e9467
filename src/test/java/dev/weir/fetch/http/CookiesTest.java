package dev.weir.fetch.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CookiesTest {
  private static final HttpUrl SHOP = HttpUrl.get("https://www.shop.co.uk/cart/view");

  private static Cookies jar(String... lines) {
    return Cookies.of(Cookies.NONE.with(SHOP, List.of(lines)).toBytes());
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      a=1,                                 https://www.shop.co.uk/cart/pay, a=1
      a=1,                                 https://www.shop.co.uk/,         ''
      a=1; Path=/,                         https://x.www.shop.co.uk/,       ''
      a=1; Path=/; Domain=.shop.co.uk,     http://img.shop.co.uk/,          a=1
      a=1; Path=/; Domain=co.uk,           https://bank.co.uk/,             ''
      a=1; Path=/; Domain=bank.co.uk,      https://bank.co.uk/,             ''
      a=1; Path=/; Secure,                 http://www.shop.co.uk/,          ''
      a=1; Max-Age=0,                      https://www.shop.co.uk/cart,     ''
      a="x=y z"; Max-Age=99; HttpOnly,     https://www.shop.co.uk/cart,     a="x=y z"
      __Host-a=1; Secure; Path=/,          https://www.shop.co.uk/,         __Host-a=1
      __Secure-a=1; Path=/,                https://www.shop.co.uk/,         ''
      junk; Path=/,                        https://www.shop.co.uk/,         ''
      """)
  void aCookieGoesWhereABrowserWouldSendIt(String line, String url, String header) {
    assertThat(jar(line).header(HttpUrl.get(url), null)).isEqualTo(header);
  }

  @Test
  void laterCookiesReplaceOrDeleteAndLongerPathsComeFirst() {
    Cookies before = jar("a=1; Path=/", "b=1", "c=1");
    Cookies after = before.with(SHOP, List.of("b=2", "c=; Expires=Thu, 01 Jan 1970 00:00:00 GMT"));
    assertThat(after.header(SHOP, null)).isEqualTo("b=2; a=1");
    assertThat(before.header(SHOP, null)).isEqualTo("b=1; c=1; a=1");
  }

  @Test
  void httpOnlyAndSameSiteSurviveStorageAndTheBrowser() {
    Cookies jar =
        jar("a=1; HttpOnly; SameSite=strict", "b=1; Secure; SameSite=None", "c=1; SameSite=odd");

    assertThat(Cookies.of(jar.items()).items())
        .extracting(item -> item.httpOnly() + " " + item.sameSite())
        .containsExactly("true STRICT", "false NONE", "false UNSET");
  }

  @Test
  void aCookieThatWasStoredWithoutItsFlagsIsSentButKeptFromScripts() {
    byte[] stored = jar("sid=secret").toBytes();
    stored[0] = 1; // Release 0.2.0 wrote only that it is for one host.

    assertThat(Cookies.of(stored).header(SHOP, null)).isEqualTo("sid=secret");
    assertThat(Cookies.of(stored).items()).singleElement().matches(Cookies.Item::httpOnly);
  }

  @Test
  void aRenewedSessionReplacesTheUsersOwn() {
    assertThat(jar("session=new").header(SHOP, "session=old; lang=en"))
        .isEqualTo("lang=en; session=new");
  }

  @Test
  void theJarIsCappedAndKeepsTheNewest() {
    Cookies full =
        jar(
            IntStream.range(0, 500)
                .mapToObj(i -> "c" + i + "=" + "x".repeat(1000))
                .toArray(String[]::new));
    assertThat(full.toBytes().length).isBetween(250_000, 256 * 1024);
    assertThat(full.header(SHOP, null)).contains("c499=").doesNotContain("c0=");
    assertThat(jar("big=" + "x".repeat(5000))).isSameAs(Cookies.NONE);
  }

  @Test
  void cookiesOfAnAddressSurviveStorageAndAreNeverPrinted() {
    HttpUrl url = HttpUrl.get("http://[::1]:81/");
    Cookies jar = Cookies.NONE.with(url, List.of("a=secret"));
    assertThat(Cookies.of(jar.toBytes()).header(url, null)).isEqualTo("a=secret");
    assertThat(jar.toString()).doesNotContain("secret");
  }
}
