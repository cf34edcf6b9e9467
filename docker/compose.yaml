# One broker, Weir and Prometheus, for trying Weir on one machine. Ports open on loopback only.
name: weir

services:
  kafka:
    # Not 4.3.0 to 4.3.2 or 4.4.0: a single broker of those releases can lose a commit when it
    # restarts (KAFKA-20734). See docs/kafka.md.
    image: apache/kafka:4.2.1
    ports:
      - 127.0.0.1:9092:9092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # With no replica, only the disk keeps an acknowledged event through a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data
    restart: unless-stopped

  weir:
    image: weir:0.3.0
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # Weir waits for the broker by itself.
    depends_on: [kafka]
    ports:
      - 127.0.0.1:8080:8080
    environment:
      WEIR_BOOTSTRAP: kafka:19092
      WEIR_LOG: "-"
      WEIR_SITES: /etc/weir-sites/sites.yaml
    volumes:
      - weir:/var/lib/weir
      # The folder and not the file, or an editor that replaces the file would go unseen.
      - ./sites:/etc/weir-sites:ro
    read_only: true
    # Native libraries are unpacked here and loaded, which Docker's default of noexec forbids.
    tmpfs:
      - /tmp:exec,mode=1777,size=64m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 1g
    stop_grace_period: 40s
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /readyz HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q ' 200 ' <&3"]
      interval: 5s
      retries: 6
      start_period: 2m
    restart: unless-stopped

  # The HTTP API. It starts with --profile web, once the file web-token is there.
  web:
    profiles: [web]
    image: weir:0.3.0
    pull_policy: never
    command: [web]
    depends_on: [weir]
    ports:
      - 127.0.0.1:8081:8080
    environment:
      WEIR_BOOTSTRAP: kafka:19092
      WEIR_WEB_HOST: 0.0.0.0
      WEIR_WEB_NAME: web
      WEIR_WEB_TOKEN_FILE: /run/secrets/web-token
    secrets: [web-token]
    read_only: true
    tmpfs:
      - /tmp:exec,mode=1777,size=64m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 768m
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8080"]
      interval: 5s
      retries: 6
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./monitoring:/etc/prometheus:ro
      - prometheus:/prometheus
    restart: unless-stopped

secrets:
  web-token:
    file: ./web-token

volumes:
  kafka:
  weir:
  prometheus:
