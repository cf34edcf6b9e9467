package dev.weir.fetch.net;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.fetch.ExhaustedResource;
import dev.weir.fetch.net.DnsAnswer.Kind;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.AddressedEnvelope;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.dns.DefaultDnsQuestion;
import io.netty.handler.codec.dns.DefaultDnsRecordDecoder;
import io.netty.handler.codec.dns.DnsRawRecord;
import io.netty.handler.codec.dns.DnsRecord;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponse;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.handler.codec.dns.DnsSection;
import io.netty.resolver.ResolvedAddressTypes;
import io.netty.resolver.dns.DnsNameResolver;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import io.netty.resolver.dns.DnsServerAddressStream;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Sends single DNS queries for full names. Netty's resolver carries them, but its own look-ups are
 * not used: they report a refusal, or a failure under a search domain, as an unknown name. Owned by
 * one event loop, on which its futures complete.
 */
final class DnsClient {
  private static final int MAX_ALIASES = 8;

  private final ResolvConf conf;
  private final DnsNameResolver resolver;

  DnsClient(EventLoop loop, ResolvConf conf) {
    this.conf = conf;
    resolver =
        new DnsNameResolverBuilder(loop)
            .nameServerProvider(conf.servers())
            .queryTimeoutMillis(conf.timeout().toMillis())
            .datagramChannelFactory(Sockets::datagram)
            .socketChannelFactory(Sockets::socket)
            .build();
  }

  /** The address families that this machine can use. */
  ResolvedAddressTypes families() {
    return resolver.resolvedAddressTypes();
  }

  /** Asks for the addresses of every family at once. */
  CompletableFuture<DnsAnswer> addresses(String name) {
    return switch (families()) {
      case IPV4_ONLY -> follow(name, DnsRecordType.A, MAX_ALIASES);
      case IPV6_ONLY -> follow(name, DnsRecordType.AAAA, MAX_ALIASES);
      default ->
          follow(name, DnsRecordType.A, MAX_ALIASES)
              .thenCombine(follow(name, DnsRecordType.AAAA, MAX_ALIASES), DnsAnswer::and);
    };
  }

  /** Asks every server at the same time, so that a silent one does not hold up the others. */
  List<CompletableFuture<DnsAnswer>> askAll(String name) {
    return servers(name).stream().map(server -> ask(server, name, DnsRecordType.A)).toList();
  }

  private CompletableFuture<DnsAnswer> follow(String name, DnsRecordType type, int aliases) {
    return askInTurn(servers(name), name, type)
        .thenCompose(
            answer ->
                answer.alias() == null || aliases == 0
                    ? completedFuture(answer)
                    : follow(answer.alias(), type, aliases - 1));
  }

  private List<InetSocketAddress> servers(String name) {
    DnsServerAddressStream servers = conf.servers().nameServerAddressStream(name + ".");
    return Stream.generate(servers::next).limit(servers.size()).toList();
  }

  private CompletableFuture<DnsAnswer> askInTurn(
      List<InetSocketAddress> servers, String name, DnsRecordType type) {
    return ask(servers.get(0), name, type)
        .thenCompose(
            first ->
                first.isDefinite() || servers.size() == 1
                    ? completedFuture(first)
                    : askInTurn(servers.subList(1, servers.size()), name, type)
                        .thenApply(later -> later.kind() == Kind.SILENT ? first : later));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The listener passes the result on.
  private CompletableFuture<DnsAnswer> ask(
      InetSocketAddress server, String name, DnsRecordType type) {
    Future<AddressedEnvelope<DnsResponse, InetSocketAddress>> query =
        resolver.query(server, new DefaultDnsQuestion(name + ".", type));
    CompletableFuture<DnsAnswer> answer = new CompletableFuture<>();
    query.addListener(
        done -> {
          try {
            if (query.isSuccess()) {
              answer.complete(read(query.getNow().content(), type));
            } else if (ExhaustedResource.of(query.cause()) == null) {
              answer.complete(DnsAnswer.of(Kind.SILENT));
            } else {
              answer.completeExceptionally(query.cause());
            }
          } catch (UnknownHostException | RuntimeException malformed) {
            answer.complete(DnsAnswer.of(Kind.FAILING));
          } catch (Error e) {
            answer.completeExceptionally(e);
          } finally {
            if (query.isSuccess()) {
              query.getNow().release();
            }
          }
        });
    return answer;
  }

  private static DnsAnswer read(DnsResponse response, DnsRecordType type)
      throws UnknownHostException {
    DnsResponseCode code = response.code();
    if (code.equals(DnsResponseCode.NXDOMAIN)) {
      return DnsAnswer.of(Kind.UNKNOWN);
    } else if (!code.equals(DnsResponseCode.NOERROR)) {
      return DnsAnswer.of(code.equals(DnsResponseCode.REFUSED) ? Kind.REFUSED : Kind.FAILING);
    }
    List<InetAddress> addresses = new ArrayList<>();
    String alias = null;
    for (int i = 0; i < response.count(DnsSection.ANSWER); i++) {
      DnsRecord record = response.recordAt(DnsSection.ANSWER, i);
      if (record instanceof DnsRawRecord raw && record.type().equals(type)) {
        addresses.add(InetAddress.getByAddress(ByteBufUtil.getBytes(raw.content())));
      } else if (record instanceof DnsRawRecord raw && record.type().equals(DnsRecordType.CNAME)) {
        alias = DefaultDnsRecordDecoder.decodeName(raw.content().duplicate());
      }
    }
    if (!addresses.isEmpty()) {
      return DnsAnswer.of(addresses);
    } else if (alias != null) {
      // A server that has followed the alias itself, and found nothing, adds the zone's SOA record.
      boolean followed =
          response.count(DnsSection.AUTHORITY) > 0
              && response.recordAt(DnsSection.AUTHORITY).type().equals(DnsRecordType.SOA);
      return new DnsAnswer(
          Kind.NO_DATA, List.of(), followed ? null : alias.replaceFirst("\\.$", ""));
    } else if (response.isTruncated()) {
      return DnsAnswer.of(Kind.FAILING);
    }
    // A server that neither owns the name nor looks it up has only pointed to other servers.
    boolean knows = response.isAuthoritativeAnswer() || response.isRecursionAvailable();
    return DnsAnswer.of(knows ? Kind.NO_DATA : Kind.REFUSED);
  }
}
