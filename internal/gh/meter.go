package gh

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// meter counts requests and watches the rate limit that is left.
type meter struct {
	requests  *prometheus.CounterVec
	remaining *prometheus.GaugeVec
}

func newMeter(registry prometheus.Registerer) meter {
	metrics := promauto.With(registry)
	return meter{
		requests: metrics.NewCounterVec(prometheus.CounterOpts{
			Name: "relnote_github_requests_total", Help: "Requests to GitHub by API and HTTP status (0: no answer).",
		}, []string{"api", "status"}),
		remaining: metrics.NewGaugeVec(prometheus.GaugeOpts{
			Name: "relnote_github_rate_limit_remaining", Help: "What GitHub last said is left of the hourly limit (installation 0: the App itself).",
		}, []string{"installation", "api"}),
	}
}

// go-githubapp tells middleware the installation only through the user agent.
var installationInAgent = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`installation: (\d+)`) })

func (m meter) wrap(next http.RoundTripper) http.RoundTripper {
	return promhttp.RoundTripperFunc(func(req *http.Request) (*http.Response, error) {
		api, installation := "rest", "0"
		if strings.HasSuffix(req.URL.Path, "/graphql") {
			api = "graphql"
		}
		if match := installationInAgent().FindStringSubmatch(req.UserAgent()); match != nil {
			installation = match[1]
		}
		resp, err := next.RoundTrip(req)
		if err != nil {
			m.requests.WithLabelValues(api, "0").Inc()
			return nil, err
		}
		m.requests.WithLabelValues(api, strconv.Itoa(resp.StatusCode)).Inc()
		if left, err := strconv.ParseFloat(resp.Header.Get(headerRemaining), 64); err == nil {
			m.remaining.WithLabelValues(installation, api).Set(left)
		}
		return resp, nil
	})
}
