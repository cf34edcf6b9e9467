package dev.weir.cluster;

import static dev.weir.cluster.Deployment.event;
import static dev.weir.cluster.Deployment.eventually;
import static dev.weir.cluster.Deployment.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.kafka.client.Status;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.frontier.queue.QueueSummary;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;

class LagTest extends Service {
  @Test
  void equalsTheUnansweredEvents() {
    Site.Gate pages = site.hold("/page/held.*");
    Site.Gate lastLeaf = site.hold("/tree/t.2.2/.*");
    weir.sendPages(site, "quick", 30);
    weir.send(json("{'id': 'refused'}"));
    weir.send(json("{'cancel': 'nobody'}"));
    weir.send(event("tree", site.url(0, "/tree/t/3/2"), Site.BRANCHES));
    lastLeaf.awaitArrivals(1);
    weir.await(answers -> answers.of("tree").size() == 2);
    weir.awaitLag(1);

    weir.sendPages(site, "held", 50);
    eventually().until(() -> instance.summary().waiting() == 51);
    assertThat(weir.lag()).isEqualTo(51);

    pages.open();
    weir.awaitLag(1);
    weir.read();
    weir.assertPages("held", 50);

    lastLeaf.open();
    weir.finish().assertEach("tree", Site.tree("t", 3));
  }

  @Test
  void leavesOutTransactionMarkersAndAbortedRecords() {
    Site.Gate gate = site.hold("/page/committed");
    try (var producer = weir.producer(Map.of("transactional.id", weir.name))) {
      producer.initTransactions();
      transact(producer, "aborted", false);
      transact(producer, "committed", true);
      transact(producer, "aborted", false);
      weir.awaitLag(6);
      gate.open();
      assertThat(weir.finish().of("committed")).hasSize(6);

      transact(producer, "aborted", false);
      assertThat(weir.finish().of("aborted")).isEmpty();
    }
  }

  @Test
  void statusNamesTheBusiestHostAndWhyItWaits() {
    Site.Gate gate = site.hold("/page/busy");
    long before = System.currentTimeMillis();
    for (int i = 0; i < 12; i++) {
      weir.send(event("busy", site.url(i < 10 ? 1 : 2, "/page/busy"), "'//title'"));
    }
    eventually()
        .untilAsserted(
            () -> {
              Status status = Status.read(weir.cluster(), weir.names);
              assertThat(status.lag()).isEqualTo(12);
              assertThat(status.instances()).isEqualTo(1);
              assertThat(status.summary().oldest()).isBetween(before, System.currentTimeMillis());
              assertThat(status.summary().busiest())
                  .containsExactly(
                      new QueueSummary.Host("127.0.0.2", 10, WaitReason.PER_HOST),
                      new QueueSummary.Host("127.0.0.3", 2, WaitReason.RESPONSES));
            });

    gate.open();
    weir.finish();
    assertThat(Status.read(weir.cluster(), weir.names))
        .isEqualTo(new Status(0, 1, QueueSummary.NONE));
  }

  @Test
  void followsPartitionsAddedWhileItRuns() {
    Site.Gate gate = site.hold("/page/(before|added).*");
    weir.sendPages(site, "before", 10);
    int added = Instance.PARTITIONS;
    var growth = Map.of(weir.names.urls(), NewPartitions.increaseTo(added + 1));
    Deployment.get(weir.admin.createPartitions(growth).all());
    weir.send(weir.record(added, "added0".getBytes(UTF_8), site.url(0, "/page/added0")));
    weir.send(weir.record(added, "refused0".getBytes(UTF_8), "{"));
    weir.awaitLag(11);

    gate.open();
    weir.finish();
    weir.assertPages("before", 10);
    weir.assertPages("added", 1);
  }

  private void transact(KafkaProducer<byte[], byte[]> producer, String id, boolean commit) {
    producer.beginTransaction();
    for (int i = 0; i < 6; i++) {
      Deployment.get(
          producer.send(weir.record(i % 2, id.getBytes(UTF_8), site.url(i, "/page/" + id))));
    }
    if (commit) {
      producer.commitTransaction();
    } else {
      producer.abortTransaction();
    }
  }
}
