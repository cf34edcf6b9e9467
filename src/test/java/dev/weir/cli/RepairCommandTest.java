package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a page to a recipe, and from a watch's warning to the mended recipe. */
class RepairCommandTest {
  private static final String SHOP =
      "<ul><li><h2>Lamp</h2><b class=price>24.50</b><li><h2>Desk</h2><b class=price>99.00</b><li><h2>Sofa</h2><b class=price>310.00</b></ul>";

  @TempDir Path folder;
  private volatile String page = SHOP;

  @Test
  void theCommandInAWatchsWarningMendsALearnedRecipe() throws Exception {
    try (RawServer site =
            new RawServer(peer -> peer.respond(200, page, "Content-Type: text/html"));
        Shell shell = new Shell(folder)) {
      String url = "'" + site.url("/shop?a=1&b=2") + "'";
      String learn =
          "WEIR_OUTPUT=results.csv weir learn %s --example name=Lamp --example price=24.50 > 'my shop.yaml'";
      String watch =
          "weir run %s --recipe 'my shop.yaml' --watch prices --key name --state state -H 'X-Key: k3y-9f8e7d6c'";
      shell.run(0, learn.formatted(url));
      shell.run(0, watch.formatted(url));
      page = SHOP.replace("<b class=price>", "<i class=amount>").replace("</b>", "</i>");

      String command =
          "weir repair 'my shop.yaml' %s --before state --header 'X-Key: REDACTED'".formatted(url);
      assertThat(shell.run(1, watch.formatted(url)).err()).contains("\n  " + command + "\n");
      assertThat(shell.run(2, command).err()).contains("put the real value in its place");
      Shell.Job repair =
          shell.run(0, command.replace("REDACTED", "k3y-9f8e7d6c") + " -o 'my shop.yaml'");

      assertThat(repair.out()).isEmpty();
      assertThat(repair.err()).contains("price");
      assertThat(folder.resolve("my shop.yaml")).content().contains(".amount");
      assertThat(folder.resolve("results.csv")).doesNotExist();
    }
  }
}
