package dev.weir.kafka.registry;

import static dev.weir.kafka.registry.RegistryException.Kind.DENIED;
import static dev.weir.kafka.registry.RegistryException.Kind.REFUSED;
import static dev.weir.kafka.registry.RegistryException.Kind.UNAVAILABLE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Sends requests to one address of a registry, and says what each failure means. Thread-safe. */
final class RegistryServer {
  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final int MAX_ANSWER_BYTES = 4 << 20;
  private static final int MAX_QUOTE = 300;

  /** The API's error codes for a subject and for a version that do not exist. */
  private static final List<Integer> NOT_FOUND = List.of(40401, 40402);

  /** The API's error code for a subject that is read-only at present. */
  private static final int READ_ONLY = 42205;

  /**
   * How to log in.
   *
   * @param secrets what to take out of an answer before it is quoted
   * @param advice what the operator should do if the login is refused
   */
  record Login(@Nullable String authorization, List<String> secrets, String advice) {
    @Override
    public String toString() {
      return "Login";
    }
  }

  private final HttpClient http;
  private final String url;
  private final Login login;
  private final Duration timeout;

  RegistryServer(HttpClient http, String url, Login login, Duration timeout) {
    this.http = http;
    this.url = url;
    this.login = login;
    this.timeout = timeout;
  }

  /** The answer, or a missing node if the registry has no such subject or version. */
  JsonNode get(String path) {
    return send(HttpRequest.newBuilder(URI.create(url + path)));
  }

  JsonNode post(String path, JsonNode body) {
    return send(
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Content-Type", MEDIA_TYPE)
            .POST(BodyPublishers.ofByteArray(Json.bytes(body))));
  }

  /** For an answer that a registry would not give. */
  RegistryException stranger() {
    return failure(
        UNAVAILABLE,
        "does not answer as a registry does; check the URL, which for Apicurio ends in /apis/ccompat/v6 or v7");
  }

  private JsonNode send(HttpRequest.Builder request) {
    request.header("Accept", MEDIA_TYPE + ", application/json");
    if (login.authorization() != null) {
      request.header("Authorization", login.authorization());
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    int status = exchange(request.build(), body);
    JsonNode json = json(body.toByteArray());
    int code = json.path("error_code").asInt();
    if (status / 100 == 2 && json.isContainerNode()) {
      return json;
    } else if (status == 404 && NOT_FOUND.contains(code)) {
      return MissingNode.getInstance();
    } else if (status == 401) {
      String what = login.authorization() == null ? "needs a login; " : "refused the login; ";
      throw failure(DENIED, what + login.advice());
    } else if (status == 403 || code == READ_ONLY) {
      String right = request.build().method().equals("GET") ? "read" : "write to";
      throw failure(DENIED, "does not let Weir " + right + " the subject" + quote(json));
    } else if ((status == 400 || status == 409 || status == 422) && code != 0) {
      throw failure(REFUSED, "refused the schema" + quote(json));
    } else if (status == 413) {
      throw failure(REFUSED, "refused the schema as too large");
    } else if (status / 100 == 3) {
      throw failure(UNAVAILABLE, "answered with a redirect; give Weir the registry's own URL");
    } else if (status / 100 == 2 || status == 404) {
      throw stranger();
    }
    throw failure(UNAVAILABLE, "answered with status " + status + quote(json));
  }

  /** A request's own time-out ends with the headers, so this one waits for the whole answer. */
  private int exchange(HttpRequest request, ByteArrayOutputStream body) {
    Future<HttpResponse<Void>> response =
        http.sendAsync(
            request,
            BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(bytes -> add(bytes, body))));
    try {
      return response.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
    } catch (TimeoutException e) {
      throw failure(UNAVAILABLE, "does not answer in time");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure(UNAVAILABLE, "had not answered when Weir stopped waiting");
    } catch (ExecutionException e) {
      throw explain(e);
    } finally {
      response.cancel(true);
    }
  }

  private void add(byte[] part, ByteArrayOutputStream body) {
    if (body.size() + part.length > MAX_ANSWER_BYTES) {
      throw stranger();
    }
    body.writeBytes(part);
  }

  private RegistryException explain(ExecutionException fault) {
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof RegistryException known) {
        return known;
      } else if (cause instanceof ConnectException) {
        return failure(UNAVAILABLE, "cannot be reached");
      } else if (cause instanceof SSLException tls && isRefusal(tls)) {
        return failure(
            DENIED,
            "failed at TLS (%s); check the URL, and the schema.registry.ssl settings in %s"
                .formatted(tls.getMessage(), Flag.KAFKA_CONFIG));
      }
    }
    return failure(UNAVAILABLE, "broke off the connection");
  }

  /** A balancer with no server behind it also ends a handshake, but gives no reason. */
  private static boolean isRefusal(SSLException fault) {
    return fault.getCause() instanceof CertificateException
        || String.valueOf(fault.getMessage()).matches("(?s).*(fatal alert|plaintext).*");
  }

  private static JsonNode json(byte[] body) {
    try {
      return Json.MAPPER.readTree(body);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }

  private String quote(JsonNode error) {
    String message = error.path("message").asText();
    for (String secret : login.secrets()) {
      message = message.replace(secret, "…");
    }
    if (message.length() > MAX_QUOTE) {
      message = message.substring(0, MAX_QUOTE) + "…";
    }
    return message.isBlank() ? "" : ": " + message;
  }

  private RegistryException failure(RegistryException.Kind kind, String what) {
    return new RegistryException(kind, "the schema registry at " + url + " " + what);
  }

  /** The URL, without a login. */
  @Override
  public String toString() {
    return url;
  }
}
