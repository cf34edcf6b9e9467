package dev.weir.web;

import dev.weir.app.Closer;
import dev.weir.app.client.Client;
import dev.weir.app.editor.PageCopies;
import dev.weir.app.editor.RecipeFiles;
import dev.weir.app.jobs.EventCheck;
import dev.weir.app.jobs.Scrapes;
import dev.weir.app.settings.ClusterSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the routes work with. Each part connects to Kafka when it is first used. */
final class Backend implements AutoCloseable {
  private final Closer parts = new Closer();

  final Client client;
  final EventCheck check;
  final Scrapes scrapes;
  final PageCopies copies;
  final RecipeFiles recipes;

  Backend(ClusterSettings cluster, @Nullable Path recipeFolder) {
    client = parts.add(new Client(cluster.namedOrLocal(), cluster.names()));
    check = new EventCheck(client);
    scrapes = parts.add(new Scrapes(client, check));
    copies = parts.add(new PageCopies(client, check));
    recipes = new RecipeFiles(recipeFolder);
  }

  @Override
  public void close() {
    parts.close();
  }
}
