# From the repository's root: docker build -f deploy/Dockerfile -t relnote .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download && mkdir /data
COPY . .
ARG TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOARCH="$TARGETARCH" go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /bot ./cmd/bot

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /bot /usr/local/bin/bot
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
ENV PATH=/usr/local/bin RELNOTE_LISTEN=:8080 RELNOTE_DATABASE=/data/relnote.db
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["bot"]
CMD ["serve"]
