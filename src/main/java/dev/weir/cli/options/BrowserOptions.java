package dev.weir.cli.options;

import dev.weir.page.browser.devtools.BrowserSettings;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for pages that are rendered. */
final class BrowserOptions {
  @Option(
      names = "--browser",
      paramLabel = "PATH",
      description = "Chromium or Chrome, for rendered pages. Default: one on the PATH.")
  @Nullable Path program;

  @Option(
      names = "--browser-pages",
      paramLabel = "N",
      description = "Pages open in the browser at once. Default: two for each core, up to 16.")
  int pages = BrowserSettings.usualPages();

  @Option(
      names = "--no-browser-sandbox",
      description =
          "Run pages' scripts without the browser's sandbox: only for pages that you trust.")
  boolean noSandbox;

  BrowserSettings settings(Duration timeout) {
    WorkOptions.require(pages >= 1 && pages <= 256, "--browser-pages must be from 1 to 256");
    return new BrowserSettings(program, pages, !noSandbox, timeout);
  }
}
