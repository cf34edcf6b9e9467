package dev.weir.cli.options;

import dev.weir.event.Flag;
import dev.weir.input.InputException;
import dev.weir.input.TextFile;
import dev.weir.web.WebSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Where the HTTP API listens. Its tokens are never on the command line, which other users can read.
 */
public final class WebOptions {
  @Option(
      names = Flag.WEB_PORT,
      paramLabel = "PORT",
      description = "Serve the console and the HTTP API here. Default: 8080; for serve, off.")
  public @Nullable Integer port;

  @Option(
      names = Flag.WEB_HOST,
      paramLabel = "ADDRESS",
      description = "The address for the HTTP API. Default: 127.0.0.1.")
  String host = WebSettings.HOST;

  @Option(
      names = Flag.WEB_NAME,
      paramLabel = "NAME",
      split = ",",
      description =
          "A host name by which clients reach the HTTP API. Addresses and localhost need none.")
  List<String> names = new ArrayList<>();

  public WebSettings settings(@Nullable Path recipes) {
    return new WebSettings(
        host,
        Objects.requireNonNullElse(port, WebSettings.PORT),
        names,
        secret(WebSettings.TOKEN),
        secret(WebSettings.READ_TOKEN),
        recipes);
  }

  /** The variable's value, or the text of the file that the same name with _FILE names. */
  private static @Nullable String secret(String variable) {
    String file = System.getenv(variable + "_FILE");
    if (file == null) {
      return System.getenv(variable);
    }
    InputException.require(
        System.getenv(variable) == null, "set either %s or %<s_FILE".formatted(variable));
    try (InputStream bytes = Files.newInputStream(Path.of(file))) {
      String token = IOUtils.toString(new TextFile(bytes, file));
      InputException.require(!token.isBlank(), file + " is empty, and should hold a token");
      return token;
    } catch (IOException e) {
      throw InputException.of(file, e);
    }
  }
}
