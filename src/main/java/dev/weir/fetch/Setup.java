package dev.weir.fetch;

import org.jspecify.annotations.Nullable;

/** The settings, read and checked. */
record Setup(FetchSettings settings, AddressGuard guard, @Nullable Proxy proxy, Tls tls) {

  /** Throws an {@link IllegalArgumentException} that tells the user what to change. */
  static Setup of(FetchSettings settings) {
    if (!Wire.fitsHeader(settings.userAgent())) {
      throw new IllegalArgumentException(
          "--user-agent holds a line break or control character; remove it");
    }
    return new Setup(
        settings,
        new AddressGuard(settings.allowNetworks()),
        Proxy.parse(settings.proxy()),
        new Tls(settings.cacert()));
  }
}
