//! How `impact` finds tests where no call leads: through routes, templates, imports and names.

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

#[test]
fn a_template_leads_to_its_view_and_that_to_the_tests_that_request_it() {
    let sandbox = Sandbox::committed(&[
        ("manage.py", ""),
        (
            "shop/models.py",
            "\
class Cart:
    def total(self):
        return 1
",
        ),
        ("shop/templates/shop/line.html", "<b>{{ cart.total }}</b> is the total\n"),
        ("shop/templates/shop/cart.html", "{% include \"shop/line.html\" %}\n"),
        (
            "shop/views.py",
            r#"def cart(request):
    return render(request, "shop/cart.html")
def about(request): ...
"#,
        ),
        (
            "shop/urls.py",
            r#"from django.urls import path
from . import views
urlpatterns = [path("cart/<int:pk>/", views.cart, name="cart"), path("about/", views.about)]
"#,
        ),
        (
            "shop/tests/test_by_url.py",
            r#"def test_one(client, cart):
    client.get(f"/cart/{cart.pk}/")
"#,
        ),
        (
            "shop/tests/test_by_name.py",
            r#"def test_one(client):
    client.get(reverse("shop:cart"))
"#,
        ),
        (
            "shop/tests/test_about.py",
            r#"def test_one(client):
    client.get("/about/")
"#,
        ),
    ]);
    sandbox.change_text("shop/models.py", "1", "2");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    shop/models.py: Cart.total 2-3
    Likely used by:
    shop/models.py: Cart 1-3
    Changed names in templates, settings and other files:
    shop/templates/shop/line.html: total 1
    Tests to run, likeliest first:
    shop/tests/test_by_url.py (likely): test_one
    shop/tests/test_by_name.py (likely): test_one
    Run: python manage.py test shop.tests.test_by_url shop.tests.test_by_name
    ");
}

#[test]
fn middleware_reaches_only_the_route_that_has_it() {
    let sandbox = Sandbox::committed(&[
        ("package.json", "{\"devDependencies\": {\"jest\": \"29\"}}"),
        (
            "app.js",
            "\
const app = require('express')();
const { auth } = require('./auth');
app.post('/cart', auth, (request, reply) => {});
app.get('/cart', (request, reply) => {});
",
        ),
        (
            "auth.js",
            "\
function auth() {
  return 1;
}
module.exports = { auth };
",
        ),
        ("test/save.test.js", "test('saves', () => request(app).post('/cart'));\n"),
        ("test/show.test.js", "test('shows', () => request(app).get('/cart'));\n"),
    ]);
    sandbox.change_text("auth.js", "1", "2");
    assert_snapshot!(sandbox.press(&["impact"]), @r#"
    Changed since HEAD:
    auth.js: auth 1-3
    Used by:
    app.js: (top level), app.post "/cart" 3-3
    auth.js: (top level)
    Tests to run, likeliest first:
    test/save.test.js: "saves"
    Run: npx jest --runTestsByPath test/save.test.js
    "#);
}

#[test]
fn a_change_at_the_top_of_a_file_reaches_what_imports_it() {
    let sandbox = Sandbox::committed(&[
        ("shop/setup.py", "register(\"a\")\n"),
        ("shop/app.py", "from shop import setup\n"),
        (
            "tests/test_app.py",
            "\
import shop.app
def test_up(): ...
",
        ),
        (
            "tests/test_else.py",
            "\
import other.app
def test_up(): ...
",
        ),
    ]);
    sandbox.change_text("shop/setup.py", "\"a\"", "\"b\"");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    shop/setup.py: (top level)
    Likely used by:
    shop/app.py: (top level)
    Tests to run, likeliest first:
    tests/test_app.py (likely)
    ");
}

#[test]
fn a_renamed_method_of_a_model_reaches_only_the_users_of_its_old_name() {
    let sandbox = Sandbox::committed(&[
        (
            "models.py",
            "\
class Order(models.Model):
    def total(self):
        return 1
",
        ),
        (
            "test_total.py",
            "\
from models import Order
def test_total():
    Order().total()
",
        ),
        (
            "test_new.py",
            "\
from models import Order
def test_new():
    Order()
",
        ),
    ]);
    sandbox.change_text("models.py", "total", "amount");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    models.py: Order.amount 2-3 (new), Order.total (deleted)
    Deleted names that are still written, unresolved:
    test_total.py: total 3
    Tests to run, likeliest first:
    test_total.py (likely): test_total
    ");
}

#[test]
fn a_new_constant_with_its_comment_does_not_reach_the_whole_class() {
    let sandbox = Sandbox::committed(&[
        (
            "story.rb",
            "\
class Story < ApplicationRecord
  def title; end
end
",
        ),
        (
            "spec/new_spec.rb",
            r#"it "is new" do
  Story.new
end
"#,
        ),
    ]);
    sandbox.change_text("story.rb", "  def title", "  # Limits\n\n  MAX = 3\n  def title");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    story.rb: Story 1-6, Story.MAX 4-4 (new)
    No test is known to reach the change.
    ");
}

#[test]
fn a_script_of_a_component_reaches_the_tests_of_those_that_render_it() {
    let sandbox = Sandbox::committed(&[
        (
            "price-tag.vue",
            "\
<script setup>
const label = () => 1;
</script>
<template>{{ label() }}</template>
",
        ),
        ("Cart.vue", "<template><price-tag /></template>\n"),
        (
            "Cart.spec.ts",
            r#"import Cart from "./Cart.vue";
it("shows", () => mount(Cart));
"#,
        ),
    ]);
    sandbox.change_text("price-tag.vue", "1", "2");
    assert_snapshot!(sandbox.press(&["impact"]), @r#"
    Changed since HEAD:
    price-tag.vue: PriceTag.label 2-2
    Used by:
    price-tag.vue: PriceTag 1-4
    Tests to run, likeliest first:
    Cart.spec.ts (likely): "shows"
    "#);
    assert_snapshot!(sandbox.press(&["uses", "PriceTag"]), @r"
    price-tag.vue:1-4 PriceTag: no resolved uses
    [press: unresolved: 1 place with this name, which may or may not be uses]
    Cart.vue
    1:<template><price-tag /></template>
    ");
}

#[test]
fn code_without_links_is_followed_by_name() {
    let sandbox = Sandbox::committed(&[
        ("mix.exs", ""),
        (
            "lib/cart.ex",
            "\
defmodule Cart do
  def total(), do: rate()
  defp rate(), do: 1
end
",
        ),
        (
            "test/sum_test.exs",
            r#"defmodule SumTest do
  test "adds" do
    Cart.total()
  end
end
"#,
        ),
    ]);
    sandbox.change_text("lib/cart.ex", "do: 1", "do: 2");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    lib/cart.ex: Cart.rate 3-3
    Likely used by:
    lib/cart.ex: Cart.total 2-2
    Changed names in templates, settings and other files:
    lib/cart.ex: rate 2
    [press: no links for Elixir, so uses there are found by name alone]
    Tests to run, likeliest first:
    test/sum_test.exs (likely): SumTest
    Run: mix test test/sum_test.exs
    ");
}

#[test]
fn a_path_in_the_command_stays_text() {
    let sandbox = Sandbox::committed(&[
        ("api/pytest.ini", "[pytest]\n"),
        (
            "api/rates.py",
            "\
def rate():
    return 1
",
        ),
        (
            "api/test_$(it's).py",
            "\
from rates import rate
def test_a(): rate()
",
        ),
        (
            "api/-p_test.py",
            "\
from rates import rate
def test_a(): rate()
",
        ),
    ]);
    sandbox.change_text("api/rates.py", "1", "2");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    api/rates.py: rate 1-2
    Tests to run, likeliest first:
    api/-p_test.py: test_a
    api/test_$(it's).py: test_a
    Run: (cd ./api && pytest ./-p_test.py 'test_$(it'\''s).py')
    ");
}

#[test]
fn a_range_has_only_the_changes_between_its_commits() {
    let sandbox = Sandbox::committed(&[
        (
            "m.py",
            "\
def early():
    return 1
def late():
    return 2
def old():
    return 5
",
        ),
        (
            "test_m.py",
            "\
from m import early
def test_early(): early()
",
        ),
    ]);
    sandbox.change_text("m.py", "1", "3");
    sandbox.change_text("m.py", "5", "6");
    sandbox.git("commit -qam early");
    sandbox.change_text("m.py", "2", "4");
    sandbox.change_text("m.py", "def old():\n    return 6\n", "");
    sandbox.git("commit -qam late");
    assert_snapshot!(sandbox.press(&["impact", "HEAD~2..HEAD~1"]), @r"
    Changed in HEAD~2..HEAD~1:
    m.py: early 1-2, old (deleted since)
    [press: lines, users and tests are those of the files as they are now]
    [press: this is a lower bound: what imported a deleted definition under another name is not found]
    Tests to run, likeliest first:
    test_m.py: test_early
    ");
    assert_snapshot!(sandbox.error(&["impact", "HEAD..--output=x"]), @"press: --output=x is not a revision: it starts with a dash");
}

#[test]
fn a_site_in_a_tests_data_is_no_request_for_the_home_page() {
    let views = "def home(request):\n    return 1\n";
    let urls = "\
from django.urls import path
from . import views
urlpatterns = [path('', views.home)]
";
    let sandbox = Sandbox::committed(&[
        ("shop/views.py", views),
        ("shop/urls.py", urls),
        ("tests/test_feed.py", "def test_feed():\n    parse('https://example.org/')\n"),
        ("tests/test_page.py", "def test_page(client):\n    client.get('https://example.org/')\n"),
    ]);
    sandbox.write("shop/views.py", views.replace('1', "2"));
    let rows = sandbox.rows(&["impact", "--json"]);
    let tests: Vec<_> = rows.iter().filter(|row| row["row"] == "test").map(|row| &row["path"]).collect();
    assert_eq!(tests, ["tests/test_page.py"]);
}
