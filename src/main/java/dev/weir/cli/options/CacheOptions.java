package dev.weir.cli.options;

import dev.weir.input.InputException;
import dev.weir.page.cache.CacheFolder;
import dev.weir.page.cache.CacheSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether responses are kept on disk, and when they are used. */
final class CacheOptions {
  private static final long SMALLEST = 1L << 20;
  private static final long USUAL = 1L << 30;

  @Option(
      names = "--cache",
      paramLabel = "DIR",
      description = "Keep responses there as WARC files, and load only what has changed.")
  @Nullable Path folder;

  @Option(
      names = "--cache-for",
      paramLabel = "TIME",
      description = "Use a cached response up to this old without asking. Default: 0.")
  @Nullable Duration freshFor;

  @Option(names = "--offline", description = "Make no request; a page that is not cached fails.")
  boolean offline;

  @Option(
      names = "--cache-size",
      paramLabel = "SIZE",
      description = "Size of the cache. Default: 1GB.")
  @Nullable Size size;

  @Option(
      names = "--cache-key",
      paramLabel = "FILE",
      description =
          "The secret that hides credentials in the cache. Default: ~/.local/state/weir/cache.key.")
  @Nullable Path keyFile;

  /** Checks the options and prepares the folder. Returns null without {@code --cache}. */
  @Nullable CacheSettings prepare() {
    if (folder == null) {
      WorkOptions.require(
          !offline && freshFor == null && size == null && keyFile == null,
          "--offline, --cache-for, --cache-size and --cache-key need a cache; add --cache DIR");
      return null;
    }
    WorkOptions.require(
        !offline || freshFor == null, "--offline uses responses of any age; leave out --cache-for");
    WorkOptions.require(
        size == null || size.bytes() >= SMALLEST, "--cache-size must be 1MB or more");
    WorkOptions.require(
        keyFile == null
            || !keyFile
                .toAbsolutePath()
                .normalize()
                .startsWith(folder.toAbsolutePath().normalize()),
        "--cache-key must lie outside --cache, or whoever has the cache could try out passwords");
    CacheSettings settings =
        new CacheSettings(
            folder,
            size == null ? USUAL : size.bytes(),
            Objects.requireNonNullElse(freshFor, Duration.ZERO),
            offline,
            Objects.requireNonNullElseGet(keyFile, CacheOptions::usualKeyFile));
    try {
      CacheFolder.prepare(settings);
    } catch (IOException e) {
      throw InputException.of("--cache " + folder, e);
    }
    return settings;
  }

  private static Path usualKeyFile() {
    String state = System.getenv().getOrDefault("XDG_STATE_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return (state.isEmpty() ? Path.of(home, ".local", "state") : Path.of(state))
        .resolve("weir/cache.key");
  }
}
