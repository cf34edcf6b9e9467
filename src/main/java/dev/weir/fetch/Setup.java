package dev.weir.fetch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings, read and checked. */
record Setup(FetchSettings settings, List<Network> allowed, @Nullable Proxy proxy, Tls tls) {

  /** Throws an {@link IllegalArgumentException} that tells the user what to change. */
  static Setup of(FetchSettings settings) {
    if (!Wire.fitsHeader(settings.userAgent())) {
      throw new IllegalArgumentException(
          "--user-agent holds a line break or control character; remove it");
    }
    return new Setup(
        settings,
        settings.allowNetworks().stream().map(Network::parse).toList(),
        Proxy.parse(settings.proxy()),
        new Tls(settings.cacert()));
  }
}
