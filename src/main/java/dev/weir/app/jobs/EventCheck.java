package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.app.client.Client;
import dev.weir.event.Control;
import dev.weir.event.Event;
import dev.weir.event.EventPage;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.InstanceOffer;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.step.Step;
import dev.weir.step.Steps;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses, before it is sent, an event that the service would refuse. It runs the service's own
 * {@link Admission}, with stand-ins for the recipes and steps that the instances say they have.
 * While none is running, any name passes. For any thread.
 */
public final class EventCheck {
  private static final Duration TRUSTED = Duration.ofMinutes(1);
  private static final RecordLimits LIMITS = new RecordLimits(1 << 20, 1 << 20);
  private static final Query SOME_QUERY = Query.compile(TextNode.valueOf("//title"), "extract");

  private final Client client;
  private volatile @Nullable Known known;

  private record Known(long at, List<InstanceOffer> offers, Admission admission) {}

  private record NamedStep(String name) implements Step {
    @Override
    public JsonNode apply(String id, JsonNode value) {
      return value;
    }
  }

  public EventCheck(Client client) {
    this.client = client;
  }

  /** Throws a {@link Fault} that names the place within the event. */
  void check(ObjectNode event, Map<String, String> headers) {
    if (Control.isOne(event)) {
      throw Fault.invalid(
          "", "only events are taken here; a job has routes of its own to steer it");
    }
    Event parsed = Event.parse(event);
    for (EventPage page :
        Stream.concat(Stream.of(parsed.source()), parsed.join().values().stream()).toList()) {
      if (page.url().isFile()) {
        throw Fault.invalid(
            page.place("url"), "must start with http:// or https://; the API reads no files");
      }
    }
    Known earlier = known;
    if (earlier != null
        && !earlier.offers().isEmpty()
        && System.nanoTime() - earlier.at() < TRUSTED.toNanos()) {
      try {
        earlier.admission().check(event, headers);
        return;
      } catch (Fault fault) {
        // The service may have gained the recipe or the step since.
      }
    }
    Known present =
        earlier != null && System.nanoTime() - earlier.at() < Duration.ofMillis(500).toNanos()
            ? earlier
            : ask();
    if (present.offers().isEmpty() && event.has("steps")) {
      admission(List.of(), Json.texts(event.path("steps"))).check(event, headers);
    } else {
      present.admission().check(event, headers);
    }
  }

  private Known ask() {
    List<InstanceOffer> offers = client.offers();
    List<String> steps = offers.stream().flatMap(offer -> offer.steps().stream()).toList();
    Known present = new Known(System.nanoTime(), offers, admission(offers, steps));
    known = present;
    return present;
  }

  private static Admission admission(List<InstanceOffer> offers, List<String> steps) {
    Map<String, RecipeCatalog.Entry> recipes = new HashMap<>();
    for (InstanceOffer offer : offers) {
      offer.waitingRecipes().forEach(name -> recipes.put(name, new RecipeCatalog.Pending(false)));
      offer
          .recipes()
          .forEach(recipe -> recipes.put(recipe.name(), new RecipeCatalog.Pending(recipe.each())));
    }
    boolean hasQuery = offers.isEmpty() || offers.stream().anyMatch(InstanceOffer::hasDefaultQuery);
    Defaults standIns =
        new Defaults(
            hasQuery ? SOME_QUERY : null,
            new RecipeCatalog(recipes, name -> offers.isEmpty()),
            Json.object(),
            new Steps(steps.stream().distinct().<Step>map(NamedStep::new).toList()),
            false);
    return new Admission(standIns, LIMITS);
  }
}
