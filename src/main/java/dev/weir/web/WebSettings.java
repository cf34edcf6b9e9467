package dev.weir.web;

import dev.weir.event.Control;
import dev.weir.event.Flag;
import dev.weir.input.InputException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the API listens, and who may use it.
 *
 * @param names the host names under which clients reach it, beyond localhost and bare addresses
 * @param token null to have one made
 * @param readToken may only read; null for none
 * @param recipes the service's folder, for the editor; null if this machine does not have it
 */
public record WebSettings(
    String host,
    int port,
    List<String> names,
    @Nullable String token,
    @Nullable String readToken,
    @Nullable Path recipes) {
  public static final String HOST = "127.0.0.1";
  public static final int PORT = 8080;
  public static final String TOKEN = "WEIR_WEB_TOKEN";
  public static final String READ_TOKEN = "WEIR_WEB_READ_TOKEN";

  /** For a server that other machines can reach. */
  private static final int SHORTEST_TOKEN = 16;

  public WebSettings {
    InputException.require(port >= 0 && port <= 65_535, Flag.WEB_PORT + " must be from 0 to 65535");
    names = names.stream().map(name -> Control.host(name, Flag.WEB_NAME)).toList();
    boolean exposed = !names.isEmpty() || !host.matches("localhost|127(\\.\\d+){3}|::1");
    token = checked(TOKEN, token, exposed);
    readToken = checked(READ_TOKEN, readToken, exposed);
    InputException.require(
        token == null || !token.equals(readToken), READ_TOKEN + " must differ from " + TOKEN);
  }

  /** A secret that was read from a file often ends in a line break. */
  private static @Nullable String checked(
      String variable, @Nullable String given, boolean exposed) {
    if (given == null || given.isBlank()) {
      return null;
    }
    String token = given.strip();
    InputException.require(
        token.matches("[!-~]+"),
        variable + " may hold only ASCII letters, digits and marks, and no space");
    InputException.require(
        !exposed || token.length() >= SHORTEST_TOKEN,
        "%s needs at least %s characters where other machines can reach the API; openssl rand -hex 24 makes one"
            .formatted(variable, SHORTEST_TOKEN));
    return token;
  }

  /** Without the tokens. */
  @Override
  public String toString() {
    return host + ":" + port;
  }
}
