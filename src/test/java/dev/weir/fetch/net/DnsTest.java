package dev.weir.fetch.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailure.Blame;
import dev.weir.fetch.Rig;
import dev.weir.fetch.net.NameServer.Says;
import io.netty.channel.EventLoop;
import io.netty.resolver.dns.SequentialDnsServerAddressStreamProvider;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real resolver, set up as in a Kubernetes pod, against a name server of the test's own. */
class DnsTest extends Rig {
  private static final List<String> SEARCH =
      List.of("shop.svc.cluster.local", "svc.cluster.local", "cluster.local");

  private final List<InetSocketAddress> servers = new ArrayList<>();
  private Duration queryTimeout = Duration.ofSeconds(5);
  private NameServer nameServer;

  @BeforeEach
  void startNameServer() throws IOException {
    nameServer = own(new NameServer());
    servers.add(nameServer.address());
  }

  @Override
  public Resolver resolver(EventLoop loop) {
    ResolvConf conf =
        new ResolvConf(
            new SequentialDnsServerAddressStreamProvider(servers), SEARCH, 5, queryTimeout);
    return new DnsResolver(loop, () -> conf);
  }

  /** Only a test that waits for a silence gets a short timeout. */
  private void answer(Says trouble, Function<String, Says> rule) {
    if (trouble == Says.NOTHING) {
      queryTimeout = Duration.ofMillis(400);
    }
    nameServer.rule = (name, four) -> rule.apply(name);
  }

  private void answerOnly(String host, Says says) {
    answer(says, name -> name.equals(host) ? says : Says.NXDOMAIN);
  }

  private String page(String host) throws IOException {
    return text("http://" + host + ":" + serve(peer -> peer.respond(200, "found")).port());
  }

  private void assertBlame(String host, Blame blame, String words) {
    FetchFailure failure = failure("http://" + host + "/");
    assertFailure(failure, Reason.DNS, blame != Blame.PAGE, words);
    assertThat(failure.blame()).isEqualTo(blame);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"shop.test", "shop.test.", "www.test", "api", "localhost", "app.localhost"})
  void resolvesByTheNameServerOrLocally(String host) throws IOException {
    nameServer.rule =
        (name, four) ->
            switch (name) {
              case "shop.test", "api.svc.cluster.local" -> Says.ADDRESS;
              case "www.test" -> Says.ALIAS;
              default -> Says.NXDOMAIN;
            };
    assertThat(page(host)).isEqualTo("found");
    assertThat(nameServer.asked).noneMatch(name -> name.startsWith("weir-check"));
  }

  @ParameterizedTest
  @CsvSource({
    "NXDOMAIN, PAGE, is not known",
    "NO_DATA, PAGE, is not known",
    "SERVFAIL, SERVER, gave no answer for one.test (SERVFAIL)",
    "REFUSED, SERVER, refused to look up one.test",
    "NOTHING, SERVER, though it answers for other names"
  })
  void oneNamesTroubleIsNotWeirs(Says says, Blame blame, String words) {
    answerOnly("one.test", says);
    assertBlame("one.test", blame, words);
  }

  @Test
  void aFailingSearchDomainMayHideTheName() {
    answerOnly("api.svc.cluster.local", Says.SERVFAIL);
    assertBlame("api", Blame.SERVER, "SERVFAIL");
  }

  @Test
  void havingNoIpv6AddressDoesNotMakeANameUnknown() {
    nameServer.rule = (name, four) -> four && name.equals("a.test") ? Says.SERVFAIL : Says.NO_DATA;
    assertBlame("a.test", Blame.SERVER, "SERVFAIL");
  }

  @ParameterizedTest
  @EnumSource(names = {"SERVFAIL", "NOTHING"})
  void aBrokenSearchDomainDoesNotKeepANameFromResolving(Says says) throws IOException {
    answer(says, name -> name.equals("shop.test") ? Says.ADDRESS : says);
    assertThat(page("shop.test")).isEqualTo("found");
  }

  @Test
  void theSecondServerStandsInForTheFirst() throws IOException {
    answer(Says.REFUSED, name -> Says.REFUSED);
    NameServer second = own(new NameServer());
    second.rule = (name, four) -> name.equals("shop.test") ? Says.ADDRESS : Says.NXDOMAIN;
    servers.add(second.address());
    assertThat(page("shop.test")).isEqualTo("found");
    assertBlame("missing.test", Blame.PAGE, "is not known");
  }

  @ParameterizedTest
  @CsvSource({
    "SERVFAIL, fails for every name",
    "REFUSED, refuses every name",
    "NOTHING, does not answer"
  })
  void aServerThatIsDownIsWeirsTroubleUntilItIsBack(Says says, String words) throws IOException {
    answer(says, name -> says);
    FetchFailure post = fetch(FetchFailure.class, "http://shop.test/", request("{'body': 'a'}"));
    assertFailure(post, Reason.DNS, true, words);
    assertThat(post.blame()).isEqualTo(Blame.WEIR);
    answerOnly("shop.test", Says.ADDRESS);
    assertThat(page("shop.test")).isEqualTo("found");
  }

  @Test
  void aServerWhoseForwardersAreDownIsWeirsTroubleForOutsideNamesOnly() {
    answer(
        Says.SERVFAIL,
        name -> name.endsWith(".local") && !name.startsWith("db.") ? Says.NXDOMAIN : Says.SERVFAIL);
    assertBlame("shop.test", Blame.WEIR, "outside its own domain");
    assertBlame("db.shop.svc.cluster.local", Blame.SERVER, "SERVFAIL");
  }

  @Test
  void refusingOutsideNamesIsAPolicyAndNoOutage() {
    answer(Says.REFUSED, name -> name.endsWith(".local") ? Says.NXDOMAIN : Says.REFUSED);
    assertBlame("shop.test", Blame.SERVER, "serves only its own names");
  }

  @Test
  void aDomainThatResolvedShowsThatTheServerWorks() throws IOException {
    answer(
        Says.SERVFAIL,
        name ->
            name.equals("shop.test")
                ? Says.ADDRESS
                : name.endsWith(".shop.test") ? Says.NXDOMAIN : Says.SERVFAIL);
    page("shop.test");
    assertBlame("broken.test", Blame.SERVER, "SERVFAIL");
  }

  @Test
  void anOutageThatEndsAtOnceCostsThePageNothing() throws IOException {
    AtomicBoolean back = new AtomicBoolean();
    answer(
        Says.SERVFAIL,
        name -> {
          back.compareAndSet(false, name.startsWith("weir-check"));
          return back.get() ? Says.ADDRESS : Says.SERVFAIL;
        });
    assertThat(page("shop.test")).isEqualTo("found");
  }

  @Test
  void aTimeoutDuringAnOutageIsWeirsTrouble() {
    timeout = Duration.ofMillis(50);
    answer(Says.NOTHING, name -> Says.NOTHING);
    assertBlame("shop.test", Blame.WEIR, "does not answer");
  }

  @Test
  void aTimeoutOnOneSilentNameIsNot() {
    timeout = Duration.ofMillis(50);
    nameServer.rule = (name, four) -> name.equals("slow.test") ? Says.NOTHING : Says.NXDOMAIN;
    FetchFailure failure = failure("http://slow.test/");
    assertFailure(failure, Reason.TIMEOUT, true, "slow.test was not resolved");
    assertThat(failure.blame()).isEqualTo(Blame.SERVER);
  }

  @Test
  void failedLookupsShareTheirControlQueries() {
    answer(Says.SERVFAIL, name -> name.endsWith(".test") ? Says.SERVFAIL : Says.NXDOMAIN);
    IntStream.range(0, 40)
        .mapToObj(n -> start("http://host" + n + ".test/", Request.GET))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(nameServer.asked)
        .filteredOn(name -> name.endsWith(".example.com"))
        .hasSizeLessThan(20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.invalid", "b.a.invalid."})
  void aNameUnderInvalidIsUnknownWithoutAsking(String host) {
    assertBlame(host, Blame.PAGE, "is not known");
    assertThat(nameServer.asked).isEmpty();
  }

  @Test
  void behindAProxyPagesWaitOnlyForANameServerThatHasWorked() throws IOException {
    proxy = serve(peer -> peer.respond(403, "")).url("");
    answer(Says.SERVFAIL, name -> Says.SERVFAIL);
    assertFailure(failure("https://one.test/"), Reason.BLOCKED_ADDRESS, true, "--trust-proxy");

    answerOnly("two.test", Says.ADDRESS);
    assertFailure(failure("https://two.test/"), Reason.CONNECT, false, "403");
    answer(Says.SERVFAIL, name -> Says.SERVFAIL);
    assertThat(failure("https://three.test/").blame()).isEqualTo(Blame.WEIR);
  }

  @Test
  void readsSearchDomainsAndOptionsAsGlibcDoes() {
    ResolvConf conf =
        ResolvConf.parse(
            "domain old\nsearch a.test. . b.test # c.test\n\noptions ndots:2 rotate timeout:1",
            new SequentialDnsServerAddressStreamProvider(servers));
    assertThat(conf.candidates("x.y")).containsExactly("x.y.a.test", "x.y.b.test", "x.y");
    assertThat(conf.candidates("x.y.z")).containsExactly("x.y.z", "x.y.z.a.test", "x.y.z.b.test");
    assertThat(conf.candidates("x.")).containsExactly("x");
    assertThat(conf.timeout()).hasSeconds(1);
  }
}
