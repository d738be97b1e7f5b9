package geo_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
)

func TestCountKeepsTheStartOfTheWholeOrder(t *testing.T) {
	node, err := engine.New(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	client := node.Session()
	for i := range 300 { // each spot has several members, so that there are ties
		client.Do(strings.Fields(fmt.Sprintf("GEOADD places 13.%02d 52.%02d place:%d", i*7%10, i*3%11, i))...)
	}
	for _, order := range []string{"ASC", "DESC"} {
		search := "GEOSEARCH places FROMLONLAT 13.04 52.05 BYRADIUS 5 km " + order
		whole := client.Do(strings.Fields(search)...).Items
		for _, count := range []int{1, 2, 7, 50} {
			if got := client.Do(strings.Fields(fmt.Sprint(search, " COUNT ", count))...).Items; !reflect.DeepEqual(got, whole[:count]) {
				t.Errorf("%s COUNT %d gave %v, want %v", order, count, got, whole[:count])
			}
		}
	}
}
