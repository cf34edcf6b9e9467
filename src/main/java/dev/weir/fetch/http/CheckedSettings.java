package dev.weir.fetch.http;

import dev.weir.event.Request;
import dev.weir.fetch.net.AddressRange;
import dev.weir.fetch.net.Tls;
import java.util.List;

/** The {@link FetchSettings}, with their address ranges parsed and their certificates loaded. */
record CheckedSettings(FetchSettings settings, List<AddressRange> allowed, Tls tls) {

  /** Throws an {@link IllegalArgumentException} that tells the user what to change. */
  static CheckedSettings of(FetchSettings settings) {
    if (!Request.fitsHeader(settings.userAgent())) {
      throw new IllegalArgumentException(
          "--user-agent holds a line break or control character; remove it");
    }
    return new CheckedSettings(
        settings,
        settings.allowNetworks().stream().map(AddressRange::parse).toList(),
        new Tls(settings.cacert()));
  }
}
