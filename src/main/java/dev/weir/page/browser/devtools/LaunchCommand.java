package dev.weir.page.browser.devtools;

import dev.weir.event.Flag;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds Chromium, and makes the command that starts it confined and with no network. */
public final class LaunchCommand {
  /** The first two are several times as quick as a whole browser. */
  private static final List<String> NAMES =
      List.of(
          "chromium-headless-shell",
          "chrome-headless-shell",
          "chromium",
          "chromium-browser",
          "google-chrome-stable",
          "google-chrome",
          "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
          "/Applications/Chromium.app/Contents/MacOS/Chromium");

  /** Chromium will not run its sandbox as root. */
  private static final List<String> AS_NOBODY =
      List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");

  /** A network namespace with no interface. */
  static final List<String> NO_NETWORK = List.of("unshare", "--map-current-user", "--net");

  /** The most memory of one process, and so of one page, in kilobytes. Only Linux enforces it. */
  private static final int MOST_MEMORY = 1536 * 1024;

  /**
   * Java can give a process no pipes but the standard ones, and Chromium wants them as 3 and 4. It
   * ends when they close, even if Weir is killed, and the shell then deletes its profile.
   */
  private static final String SHELL =
      """
      trap : HUP INT TERM PIPE
      ulimit -c 0
      ulimit -d %d 2>/dev/null
      profile=$(mktemp -d) && cd "$profile" || exit
      HOME=$profile TMPDIR=$profile "$@" --user-data-dir="$profile" 3<&0 4>&1 </dev/null >&2
      status=$?
      rm -rf "$profile" 2>/dev/null || { sleep 1; rm -rf "$profile"; }
      exit $status
      """
          .formatted(MOST_MEMORY);

  /**
   * Some connections are never offered to DevTools: WebSockets, WebRTC, preconnects and the
   * requests of popups. These flags send them all to a proxy whose name cannot be resolved.
   */
  public static final List<String> NO_CONNECTIONS =
      List.of(
          "--proxy-server=http://no-network.invalid:1",
          "--proxy-bypass-list=<-loopback>",
          "--host-resolver-rules=MAP * ~NOTFOUND",
          "--disable-quic",
          "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
          "--webrtc-ip-handling-policy=disable_non_proxied_udp");

  static final List<String> FLAGS =
      List.of(
          "--headless",
          "--remote-debugging-pipe",
          "--window-size=1366,900",
          "--block-new-web-contents",
          "--js-flags=--max-old-space-size=512",
          // A page's frames stay in its own process, where its session sees their requests.
          "--disable-site-isolation-trials",
          "--disable-features=IsolateSandboxedIframes,SpareRendererForSitePerProcess,BackForwardCache,RenderDocument,"
              + "HttpsUpgrades,MediaRouter,OptimizationHints,Translate,WebRtcHideLocalIpsWithMdns",
          "--disable-gpu",
          "--disable-dev-shm-usage",
          "--disable-background-timer-throttling",
          "--disable-backgrounding-occluded-windows",
          "--disable-renderer-backgrounding",
          "--disable-background-networking",
          "--disable-breakpad",
          "--disable-component-update",
          "--disable-extensions",
          "--disable-sync",
          "--mute-audio",
          "--no-first-run",
          "--password-store=basic",
          "--use-mock-keychain");

  /** The rest of Weir's environment may hold secrets. */
  private static final List<String> INHERITED = List.of("PATH", "LANG", "TZ", "LD_LIBRARY_PATH");

  private LaunchCommand() {}

  public static ProcessBuilder of(BrowserSettings settings, boolean images) {
    // Refusing each image instead would be slower, and makes many pages swap in a placeholder.
    List<String> flags = new ArrayList<>(NO_CONNECTIONS);
    flags.add("--blink-settings=imagesEnabled=" + images);
    return of(settings, true, flags);
  }

  /** Each of the last two arguments is enough by itself to keep the browser off the network. */
  public static ProcessBuilder of(BrowserSettings settings, boolean namespace, List<String> flags) {
    String program = find(settings.program()).toAbsolutePath().toString();
    List<String> command = new ArrayList<>();
    // Java's UnixSystem takes a user with no name, as in many containers, for root.
    if (works(List.of("sh", "-c", "[ \"$(id -u)\" = 0 ]"))) {
      if (works(AS_NOBODY, List.of("test", "-x", program))) {
        command.addAll(AS_NOBODY);
      } else if (settings.sandbox()) {
        throw RenderException.permanent(
            "the browser's sandbox does not work as root, and setpriv cannot run %s as user 65534; run Weir as another user, or add %s"
                .formatted(program, Flag.NO_BROWSER_SANDBOX));
      }
    }
    boolean unshares = namespace && works(command, NO_NETWORK, List.of("true"));
    command.addAll(List.of("sh", "-c", SHELL, "sh"));
    command.addAll(unshares ? NO_NETWORK : List.of());
    command.add(program);
    command.addAll(FLAGS);
    command.addAll(flags);
    command.addAll(settings.sandbox() ? List.of() : List.of("--no-sandbox"));
    ProcessBuilder process = new ProcessBuilder(command).directory(new File("/"));
    process.environment().keySet().retainAll(INHERITED);
    // Or the times that a page shows would depend on the machine that renders it.
    process.environment().putIfAbsent("TZ", "UTC");
    return process;
  }

  private static Path find(@Nullable Path named) {
    List<String> folders =
        List.of(Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator));
    Stream<Path> candidates =
        named != null
            ? Stream.concat(
                Stream.of(named), folders.stream().map(folder -> Path.of(folder).resolve(named)))
            : NAMES.stream()
                .flatMap(name -> folders.stream().map(folder -> Path.of(folder).resolve(name)));
    return candidates
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
        .findFirst()
        .orElseThrow(
            () ->
                RenderException.permanent(
                    (named == null
                            ? "rendering needs a browser, and none was found"
                            : Flag.BROWSER + " " + named + " is no program")
                        + "; install one with apt install chromium-headless-shell, or name Chromium or Chrome with "
                        + Flag.BROWSER
                        + " PATH"));
  }

  /** Whether the command of these parts succeeds. */
  @SafeVarargs
  private static boolean works(List<String>... parts) {
    List<String> command = new ArrayList<>();
    for (List<String> part : parts) {
      command.addAll(part);
    }
    try {
      Process probe =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(Redirect.DISCARD)
              .start();
      return probe.onExit().join().exitValue() == 0;
    } catch (IOException missing) {
      return false;
    }
  }
}
