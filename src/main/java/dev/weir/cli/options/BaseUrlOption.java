package dev.weir.cli.options;

import dev.weir.event.Flag;
import dev.weir.input.InputException;
import dev.weir.url.Url;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where saved pages came from. */
public final class BaseUrlOption {
  @Option(
      names = Flag.BASE_URL,
      paramLabel = "URL",
      description = "The address of a saved page, against which its links are resolved.")
  @Nullable String baseUrl;

  /** Null if the option is not given. */
  public @Nullable Url url() {
    if (baseUrl == null) {
      return null;
    }
    Url url = Url.parse(baseUrl);
    if (url == null || url.isFile()) {
      throw new InputException("--base-url must be a whole URL, such as https://example.org/page");
    }
    return url;
  }
}
