package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins whose form a script builds, and rendered pages in the session of a token. */
class LoginBrowserTest extends Rendered {
  private static final String ACTIONS =
      "extract: {render: {actions: [{fill: '#pw', with: '${PASSWORD}'}, {click: button}]}}";
  private static final String FORM =
      """
      document.body.insertAdjacentHTML('beforeend', '<form><input id=pw type=password><button>Go</button></form>');
      document.forms[0].onsubmit = async e => {
        e.preventDefault();
        const answer = await fetch('%s', {method: 'POST', body: JSON.stringify({password: pw.value})});
        await fetch('/statistics', {method: 'POST', body: 'tried'});
        if (!answer.ok) return;
        const token = (await answer.json()).token;
        %s;
        e.target.replaceWith(Object.assign(document.createElement('b'), {className: 'account', textContent: 'Ann'}));
      }""";

  /** As many apps do, it shows an empty list to a stranger. */
  private static final String LIST =
      "fetch('/items', {headers: %s}).then(r => r.json()).then(items => { add(...items, 'end'); items.length && (list.className = 'account') })";

  private final TokenSite api = new TokenSite();

  private void given(String login, String password, String stores, String loads) {
    otherwise = api;
    weir.environment = Map.of("PASSWORD", password);
    weir.sites(
        "shop.test: {allowHttp: true, login: {%s}}"
            .formatted(login.replace("URL", on("shop.test", ""))));
    app("/login", "", FORM.formatted("/session", stores));
    app(
        "/list",
        "",
        LIST.formatted(loads.isEmpty() ? "{}" : "{Authorization: 'Bearer ' + " + loads + "}"));
  }

  private void given(String more, String password) {
    given(
        "url: URL/login, " + ACTIONS + more,
        password,
        "localStorage.token = token",
        "localStorage.token");
  }

  private Scraper list() {
    return weir.send(on("shop.test", "/list"), Scraper.yaml("{render: true, " + ITEMS + "}"))
        .finish();
  }

  private void assertListed(int times) {
    assertThat(weir.failures).isEmpty();
    assertThat(weir.values()).hasSize(times).containsOnly("['/items','end']");
    assertThat(weir.results).allMatch(result -> result.path("problems").isEmpty());
    TokenSite.assertNothingSecretLeft(weir);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "localStorage.token = token | localStorage.token",
        "sessionStorage.t = token | sessionStorage.t",
        "document.cookie = 't=' + token | document.cookie.slice(2)"
      })
  void whatTheLoginsScriptsStoreReachesEachPageAndA401RenewsIt(String stores, String loads) {
    given("url: URL/login, " + ACTIONS, TokenSite.PASSWORD, stores, loads);
    list();
    list();
    api.tokens.clear();
    list();

    assertListed(3);
    assertThat(api.tries).hasValue(2);
  }

  @Test
  void aPlainRequestGetsTheTokenThatTheAppSendsToItsApi() {
    given(
        "url: URL/login, " + ACTIONS,
        TokenSite.PASSWORD,
        "await fetch('/me', {headers: {Authorization: 'Bearer ' + token}})",
        "");

    weir.send(on("shop.test", "/items"), Scraper.yaml("{jsonpath: $}")).finish();

    assertThat(weir.values()).containsExactly("['/items']");
  }

  @Test
  void theHeadersOfALoginByApiReachARenderedPage() {
    given(
        "url: URL/session, request: {json: {password: '${PASSWORD}'}}, extract: {fields: {t: {jsonpath: $.token}}}, headers: {Authorization: 'Bearer {t}'}",
        TokenSite.PASSWORD,
        "",
        "");
    list();
    api.tokens.clear();
    list();

    assertListed(2);
  }

  @Test
  void loggedInIsTestedOnTheDomWhereAStrangerGetsA200() {
    given(", loggedIn: {css: .account}", TokenSite.PASSWORD);
    api.seconds = 3600;
    list();
    api.tokens.clear();
    list();

    assertListed(2);
    assertThat(api.tries).hasValue(2);
  }

  @Test
  void aTabThatHasHadTheStorageGivesItToNoOtherLogin() {
    weir.browserPages = 1;
    given("", TokenSite.PASSWORD);
    list();
    weir.sites("shop.test: {}");
    app("/list", "", "add('has ' + localStorage.length)");

    assertThat(list().values()).containsExactly("['/items','end']", "['has 0']");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", loggedIn: {css: .account}"})
  void aWrongPasswordIsTriedTwice(String test) {
    weir.retries = 3;
    given(test, "s3cret but wrong");
    list();

    assertThat(list().reasons()).containsExactly("login_failed", "login_failed");
    assertThat(api.tries).hasValue(2);
    TokenSite.assertNothingSecretLeft(weir);
  }

  @Test
  void aScriptCannotSendThePasswordToAnotherHost() {
    given("", TokenSite.PASSWORD);
    app("/login", "", FORM.formatted(on("other.test", "/session"), ""));

    assertThat(list().reasons()).containsExactly("login_failed");
    assertThat(api.tries).hasValue(0);
  }
}
