package dev.weir.fetch.http;

import dev.weir.fetch.net.AddressRange;
import dev.weir.fetch.net.Proxy;
import dev.weir.fetch.net.Tls;
import dev.weir.url.Url;
import java.util.List;

/** The settings, read and checked. */
record CheckedSettings(FetchSettings settings, List<AddressRange> allowed, Tls tls) {

  /** Throws an {@link IllegalArgumentException} that tells the user what to change. */
  static CheckedSettings of(FetchSettings settings) {
    if (!RequestBytes.fitsHeader(settings.userAgent())) {
      throw new IllegalArgumentException(
          "--user-agent holds a line break or control character; remove it");
    }
    return new CheckedSettings(
        settings,
        settings.allowNetworks().stream().map(AddressRange::parse).toList(),
        new Tls(settings.cacert()));
  }

  /**
   * Sends a plain HTTP request to the address that the guard checks. A proxy that is given the name
   * may find another address for it. HTTPS needs no such care, since the server at that address
   * would have to show the name's certificate before it got the request.
   */
  FetchRequest guard(FetchRequest fetch) {
    Proxy proxy = fetch.proxy();
    Url url = fetch.url();
    if (proxy == null || fetch.trusted() || settings.trustProxy() || url.http().isHttps()) {
      return fetch;
    }
    boolean fixed = url.hasFixedAddress() || url.host().endsWith(".localhost");
    return fixed ? fetch : fetch.via(proxy.byAddress(), false);
  }
}
