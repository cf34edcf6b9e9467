package dev.weir.fetch.http;

import dev.weir.event.Flag;
import dev.weir.event.Request;
import dev.weir.fetch.body.BodyBudget;
import dev.weir.fetch.net.AddressRange;
import dev.weir.fetch.net.Tls;
import java.util.List;

/** What all requests of a {@link Fetcher} share: its settings, and what is made from them. */
record FetchContext(
    FetchSettings settings, List<AddressRange> allowed, Tls tls, BodyBudget budget) {

  /** Throws an {@link IllegalArgumentException} that tells the user what to change. */
  static FetchContext of(FetchSettings settings) {
    if (!Request.fitsHeader(settings.userAgent())) {
      throw new IllegalArgumentException(
          Flag.USER_AGENT + " holds a line break or control character; remove it");
    }
    FileHandleLimits limits = settings.limits();
    return new FetchContext(
        settings,
        settings.allowNetworks().stream().map(AddressRange::parse).toList(),
        new Tls(settings.cacert()),
        new BodyBudget(limits.bodyBytes(), limits.bodyFiles(), settings.scratch()));
  }
}
