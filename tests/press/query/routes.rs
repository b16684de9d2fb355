//! The routes of each framework, with their prefixes joined.

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

#[test]
fn django_joins_includes_and_leaves_out_a_module_that_nothing_includes() {
    let sandbox = Sandbox::with(&[
        ("site/settings.py", "ROOT_URLCONF = \"site.urls\"\n"),
        (
            "site/urls.py",
            r#"from django.contrib import admin
from django.urls import include, path, re_path
from shop import api, urls as shop_urls, views

prefix = ""
if os.environ.get("BASE"):
    prefix = os.environ["BASE"]
urlpatterns = [path(f"{prefix}shop/", include(shop_urls)), path("admin/", admin.site.urls)]
urlpatterns += [re_path(r"^year/(?P<year>[0-9]{4})/$", login_required(views.year))]
urlpatterns.append(path("api/", include(api.router.urls)))
"#,
        ),
        (
            "shop/urls.py",
            r#"from django.urls import include, path
from . import views

lines = [path("", views.Lines.as_view())]
urlpatterns = [path("cart/<int:pk>/", include(lines))]
"#,
        ),
        (
            "shop/api.py",
            r#"from rest_framework import routers, viewsets

class Items(viewsets.ReadOnlyModelViewSet):
    @action(detail=True, methods=["post"])
    def sell(self): ...

router = routers.SimpleRouter()
router.register("items", Items)
"#,
        ),
        (
            "shop/views.py",
            "\
def year(): ...
class Lines:
    def get(self): ...
    def post(self): ...
",
        ),
        (
            "old/urls.py",
            r#"from django.urls import path
urlpatterns = [path("old/", old)]
"#,
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    shop/api.py
    4: POST /api/items/<pk>/sell/ → Items.sell 4-5
    8: GET /api/items/ → Items 3-5
    8: GET /api/items/<pk>/ → Items 3-5
    shop/urls.py
    4: ANY /shop/cart/<int:pk>/ → Lines shop/views.py:2-4
    site/urls.py
    9: ANY /year/(?P<year>[0-9]{4})/ → year shop/views.py:1-1
    [press: left out: 1 route built at run time, by old/urls.py:1. --all lists what is known of them]
    [press: not listed: the routes of what is mounted at site/urls.py:8]
    [press: prefixes are the defaults, which may be changed by site/urls.py:7]
    ");
    assert_snapshot!(sandbox.press(&["source", "POST /shop/cart/3/", "https://shop.example/year/2024/?page=2"]), @r#"
    shop/urls.py:4-4 ANY /shop/cart/<int:pk>/
    lines = [path("", views.Lines.as_view())]

    shop/views.py:4-4 Lines.post
        def post(self): ...
    ← ANY /shop/cart/<int:pk>/, maybe shop/api.py:4

    site/urls.py:9-9 ANY /year/(?P<year>[0-9]{4})/
    urlpatterns += [re_path(r"^year/(?P<year>[0-9]{4})/$", login_required(views.year))]

    shop/views.py:1-1 year
    def year(): ...
    ← ANY /year/(?P<year>[0-9]{4})/, (top level) site/urls.py:9
    "#);
}

#[test]
fn flask_takes_the_prefix_of_the_registration_over_the_blueprints_own() {
    let sandbox = Sandbox::with(&[
        (
            "app.py",
            r#"from flask import Flask
from auth import bp, pages

def create():
    app = Flask(__name__)
    app.register_blueprint(bp, url_prefix="/account")
    app.register_blueprint(pages)
"#,
        ),
        (
            "auth.py",
            r#"from flask import Blueprint
bp = Blueprint("auth", __name__, url_prefix="/auth")
pages = Blueprint("pages", __name__, url_prefix="/pages/")

@bp.route("/login", methods=["GET", "POST"])
def login(): ...

@pages.get("/<path:name>")
def page(name): ...
"#,
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    auth.py
    5: GET,POST /account/login → login 5-6
    8: GET /pages/<path:name> → page 8-9
    ");
    assert_snapshot!(sandbox.press(&["source", "/pages/a/b/c"]), @r#"
    auth.py:8-9 page
    @pages.get("/<path:name>")
    def page(name): ...
    ← GET /pages/<path:name>
    "#);
}

#[test]
fn fastapi_takes_a_default_prefix_and_counts_one_that_is_computed() {
    let sandbox = Sandbox::with(&[
        (
            "config.py",
            r#"class Settings:
    API: str = "/v1"
settings = Settings()
"#,
        ),
        (
            "main.py",
            r#"from fastapi import APIRouter, FastAPI
from config import settings

items = APIRouter(prefix="/items")
admin = APIRouter()
app = FastAPI()
app.include_router(items, prefix=settings.API)
app.include_router(admin, prefix=secret_prefix())

@items.get("/{id}")
def item(id): ...

@items.get("/new")
def new(): ...

@admin.delete("/users/{id}")
def remove(id): ...
"#,
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    main.py
    10: GET /v1/items/{id} → item 10-11
    13: GET /v1/items/new → new 13-14
    [press: left out: 1 route built at run time, by main.py:8. --all lists what is known of them]
    [press: prefixes are the defaults, which may be changed by config.py:2]
    ");
    assert_snapshot!(sandbox.press(&["routes", "--all", "/v1"]), @r"
    main.py
    10: GET /v1/items/{id} → item 10-11
    13: GET /v1/items/new → new 13-14
    16: DELETE …/users/{id} → remove 16-17
    [press: prefixes are the defaults, which may be changed by config.py:2]
    ");
    assert_snapshot!(sandbox.press(&["source", "GET /v1/items/new", "DELETE /x/users/3", "PUT /v1/items/3"]), @r#"
    main.py:13-14 new
    @items.get("/new")
    def new(): ...
    ← GET /v1/items/new

    main.py:16-17 remove
    @admin.delete("/users/{id}")
    def remove(id): ...
    ← DELETE …/users/{id}
    [press: the request was matched by its end, as the route's prefix is not known past main.py:8]
    [press: no route that press knows takes PUT /v1/items/3. `press routes` lists them]
    "#);
    assert_snapshot!(sandbox.press(&["uses", "item"]), @r#"
    main.py:10-11 item (serves GET /v1/items/{id}): 1 route
    main.py
    … item 10-11
    10:@items.get("/{id}")
    "#);
}

#[test]
fn express_follows_required_routers_loops_and_functions_that_take_the_app() {
    let sandbox = Sandbox::with(&[
("app.js", "\
const express = require('express');
const app = express();
const parts = [{ path: '/users', router: require('./users') }, { path: '/people', router: require('./users') }];
parts.forEach((part) => app.use(part.path, auth(), part.router));
require('./health')(app);
app.get('port');
axios.get('/remote', options);
"),
("users.js", "\
const router = require('express').Router();
function show() {}
router.route('/:id').get(show).delete(check, (request, reply) => {});
module.exports = router;
"),
("health.js", "\
module.exports = function (app) {
  app.get('/health', (request, reply) => reply.send('up'));
};
"),
]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    health.js
    2: GET /health
    users.js
    3: GET /users/:id → show 2-2
    3: GET /people/:id → show 2-2
    3: DELETE /users/:id
    3: DELETE /people/:id
    ");
    assert_snapshot!(sandbox.press(&["source", "/health"]), @r"
    health.js:2-2 GET /health
      app.get('/health', (request, reply) => reply.send('up'));
    ");
}

#[test]
fn hono_mounts_an_application_with_a_base_path() {
    let sandbox = Sandbox::with(&[
        (
            "index.ts",
            "\
import { Hono } from 'hono'
import books from './books'
const app = new Hono().basePath('/api')
app.route('/books', books)
",
        ),
        (
            "books.ts",
            "\
import { Hono } from 'hono'
export default new Hono()
  .get('/', (c) => c.json([]))
  .on(['PUT', 'PATCH'], '/:id', (c) => c.json({}))
",
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    books.ts
    3: GET /api/books
    4: PUT,PATCH /api/books/:id
    ");
}

#[test]
fn nestjs_joins_the_global_prefix_of_its_own_application() {
    let sandbox = Sandbox::with(&[
        (
            "shop/src/main.ts",
            "\
import { NestFactory } from '@nestjs/core';
app.setGlobalPrefix('api');
",
        ),
        (
            "shop/src/cats.ts",
            "\
@Controller({ path: 'cats' })
export class Cats {
  @Get(':id')
  @Roles('a')
  one() {}
  @Post() add() {}
}
",
        ),
        (
            "admin/src/dogs.ts",
            "\
@Controller('dogs')
export class Dogs {
  @Get()
  all() {}
}
",
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    admin/src/dogs.ts
    3: GET /dogs → Dogs.all 3-4
    shop/src/cats.ts
    3: GET /api/cats/:id → Cats.one 3-5
    6: POST /api/cats → Cats.add 6-6
    ");
}

#[test]
fn nextjs_has_a_route_for_each_page_and_exported_method() {
    let sandbox = Sandbox::with(&[
        ("package.json", "{\"dependencies\": {\"next\": \"15\"}}"),
        ("app/(shop)/cart/[id]/page.tsx", "export default function Cart() {}\n"),
        (
            "app/api/cart/route.ts",
            "\
export async function GET() {}
const save = () => {};
export { save as POST };
",
        ),
        ("app/_parts/page.tsx", "export default function Part() {}\n"),
        ("pages/blog/index.tsx", "export default function Blog() {}\n"),
        ("pages/_app.tsx", "export default function App() {}\n"),
        ("lib/pages/menu.ts", "export default 1;\n"),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    app/(shop)/cart/[id]/page.tsx
    1: GET /cart/[id] → Cart 1-1
    app/api/cart/route.ts
    1: GET /api/cart → GET 1-1
    3: POST /api/cart → save 2-2
    pages/blog/index.tsx
    1: GET /blog → Blog 1-1
    ");
    assert_snapshot!(sandbox.press(&["source", "/cart/3"]), @r"
    app/(shop)/cart/[id]/page.tsx:1-1 Cart
    export default function Cart() {}
    ← GET /cart/[id]
    ");
}

#[test]
fn spring_reads_constants_and_inherited_prefixes_but_no_client() {
    let sandbox = Sandbox::with(&[
        (
            "Pets.java",
            r#"@RequestMapping(Paths.API + "/pets")
abstract class Base {}
class Paths { static final String API = "/api"; }
@RestController
class Pets extends Base {
  @GetMapping({"", "/{id}"}) String show() {}
  @RequestMapping(path = "/new", method = RequestMethod.POST) String add() {}
  @GetMapping("${pets.other}") String other() {}
}
@FeignClient("vets")
interface Vets { @GetMapping("/vets") String all(); }
"#,
        ),
        (
            "Owners.kt",
            r#"@RestController
@RequestMapping("/owners")
class Owners {
    @DeleteMapping("/{id}")
    fun remove(id: Int) {}
}
"#,
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    Owners.kt
    4: DELETE /owners/{id} → Owners.remove 4-5
    Pets.java
    6: GET /api/pets → Pets.show 6-6
    6: GET /api/pets/{id} → Pets.show 6-6
    7: POST /api/pets/new → Pets.add 7-7
    [press: left out: 1 route built at run time, by Pets.java:8. --all lists what is known of them]
    ");
}

#[test]
fn rails_expands_resources_and_finds_their_controllers() {
    let sandbox = Sandbox::with(&[
        (
            "config/routes.rb",
            r#"Rails.application.routes.draw do
  root "posts#index"
  get "/top(/:page)" => "posts#index"
  resources :posts, only: %i[index show] do
    post :vote, on: :member
    resource :cover, only: :show
    collection do
      get "drafts"
    end
  end
  namespace :admin do
    resources :posts, only: :destroy
  end
  LOCALES.each { |locale| get "/#{locale}/about", to: "posts#about" }
end
"#,
        ),
        (
            "app/controllers/posts_controller.rb",
            "\
class PostsController
  def index; end
  def show; end
  def vote; end
  def drafts; end
end
",
        ),
        (
            "app/controllers/covers_controller.rb",
            "\
class CoversController
  def show; end
end
",
        ),
        (
            "app/controllers/admin/posts_controller.rb",
            "\
class Admin::PostsController
  def destroy; end
end
",
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    config/routes.rb
    2: GET / → PostsController.index app/controllers/posts_controller.rb:2-2
    3: GET /top(/:page) → PostsController.index app/controllers/posts_controller.rb:2-2
    4: GET /posts → PostsController.index app/controllers/posts_controller.rb:2-2
    4: GET /posts/:id → PostsController.show app/controllers/posts_controller.rb:3-3
    5: POST /posts/:id/vote → PostsController.vote app/controllers/posts_controller.rb:4-4
    6: GET /posts/:post_id/cover → CoversController.show app/controllers/covers_controller.rb:2-2
    8: GET /posts/drafts → PostsController.drafts app/controllers/posts_controller.rb:5-5
    12: DELETE /admin/posts/:id → Admin.PostsController.destroy app/controllers/admin/posts_controller.rb:2-2
    [press: left out: 1 route built at run time, by config/routes.rb:14. --all lists what is known of them]
    ");
    assert_snapshot!(sandbox.press(&["uses", "PostsController.index"]), @r#"
    app/controllers/posts_controller.rb:2-2 PostsController.index (serves GET /, GET /top(/:page), GET /posts): 3 routes
    config/routes.rb
    2:  root "posts#index"
    3:  get "/top(/:page)" => "posts#index"
    4:  resources :posts, only: %i[index show] do
    "#);
    assert_snapshot!(sandbox.press(&["source", "/posts/drafts", "/top/2"]), @r#"
    config/routes.rb:8-8 GET /posts/drafts
          get "drafts"

    app/controllers/posts_controller.rb:5-5 PostsController.drafts
      def drafts; end
    ← GET /posts/drafts

    config/routes.rb:3-3 GET /top(/:page)
      get "/top(/:page)" => "posts#index"

    app/controllers/posts_controller.rb:2-2 PostsController.index
      def index; end
    ← GET /, GET /top(/:page), GET /posts
    "#);
}

#[test]
fn laravel_joins_groups_and_the_prefix_of_its_api_file() {
    let sandbox = Sandbox::with(&[
        (
            "bootstrap/app.php",
            "\
<?php
Application::configure()->withRouting(api: __DIR__.'/../routes/api.php');
",
        ),
        (
            "routes/api.php",
            "\
<?php
Route::prefix('v1')->middleware('auth')->group(function () {
    Route::apiResource('photos.tags', Photos::class)->only(['index', 'show']);
    Route::controller(Photos::class)->group(function () {
        Route::post('/upload', 'upload');
    });
});
Route::group(['prefix' => 'old'], fn () => Route::match(['get', 'post'], 'list', 'Photos@index'));
",
        ),
        (
            "Photos.php",
            "\
<?php
class Photos {
  function index() {}
  function show() {}
  function upload() {}
}
",
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    routes/api.php
    3: GET /api/v1/photos/{photo}/tags → Photos.index Photos.php:3-3
    3: GET /api/v1/photos/{photo}/tags/{tag} → Photos.show Photos.php:4-4
    5: POST /api/v1/upload → Photos.upload Photos.php:5-5
    8: GET,POST /api/old/list → Photos.index Photos.php:3-3
    ");
}

#[test]
fn go_routers_are_followed_into_the_functions_that_they_are_given_to() {
    let sandbox = Sandbox::with(&[
        ("go.mod", "module shop\n"),
        (
            "a/gin.go",
            r#"package a
import "github.com/gin-gonic/gin"
func main() {
	r := gin.Default()
	users(r.Group("/v1"), "/users")
	users(r.Group("/v2"), "/people")
}
func users(g *gin.RouterGroup, name string) { g.GET(name+"/:id", auth, show) }
func show() {}
"#,
        ),
        (
            "b/chi.go",
            r#"package b
import "github.com/go-chi/chi/v5"
func main() {
	r := chi.NewRouter()
	r.Mount("/admin", admin())
}
func admin() http.Handler {
	r := chi.NewRouter()
	r.Route("/users", func(r chi.Router) { r.With(auth).Delete("/{id}", remove) })
	return r
}
func remove() {}
"#,
        ),
        (
            "c/http.go",
            r#"package c
func main() {
	api := http.NewServeMux()
	api.HandleFunc("GET /items/{id}", item)
	http.Handle("/api/", http.StripPrefix("/api", api))
	http.HandleFunc("/up", item)
}
func item() {}
"#,
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    a/gin.go
    8: GET /v2/people/:id → show 9-9
    8: GET /v1/users/:id → show 9-9
    b/chi.go
    9: DELETE /admin/users/{id} → remove 12-12
    c/http.go
    4: GET /api/items/{id} → item 8-8
    6: ANY /up → item 8-8
    ");
}

#[test]
fn a_router_that_a_lost_mount_may_hold_is_left_out() {
    let sandbox = Sandbox::with(&[
        ("go.mod", "module shop\n"),
        (
            "main.go",
            r#"package main
import "github.com/go-chi/chi/v5"
func serve(parts map[string]chi.Router) {
	r := chi.NewRouter()
	r.Get("/", home)
	r.Mount("/parts", parts["users"])
}
func users() chi.Router {
	r := chi.NewRouter()
	r.Get("/users", home)
	return r
}
"#,
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    main.go
    5: GET /
    [press: left out: 1 route built at run time, by main.go:6. --all lists what is known of them]
    [press: not listed: the routes of what is mounted at main.go:6]
    ");
}

#[test]
fn aspnet_fills_in_tokens_and_leaves_conventional_routes_out() {
    let sandbox = Sandbox::with(&[
        (
            "Orders.cs",
            r#"[Route("api/[controller]")]
public class OrdersController {
    [HttpGet("{id:int}")] public void One(int id) {}
    [HttpPost] [Route("[action]")] public void Pay() {}
    [HttpGet("/up")] public void Up() {}
}
public class HomeController { [HttpGet] public void Index() {} }
"#,
        ),
        (
            "Program.cs",
            r#"var app = builder.Build();
app.MapGroup("/todos").MapTodos();
static class Todos {
    public static void MapTodos(this RouteGroupBuilder group) { group.MapGet("/{id}", (int id) => id); }
}
"#,
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    Orders.cs
    3: GET /api/Orders/{id:int} → OrdersController.One 3-3
    4: POST /api/Orders/Pay → OrdersController.Pay 4-4
    5: GET /up → OrdersController.Up 5-5
    Program.cs
    4: GET /todos/{id}
    [press: left out: 1 route built at run time, by Orders.cs:7. --all lists what is known of them]
    ");
}

#[test]
fn axum_nests_and_merges_routers() {
    let sandbox = Sandbox::with(&[
        (
            "Cargo.toml",
            r#"[package]
name = "shop"
"#,
        ),
        (
            "src/main.rs",
            r#"use axum::{Router, routing::get};
fn app() -> Router {
    Router::new().nest("/api", users()).route("/", get(|| async {})).with_state(cache.get("a"))
}
fn users() -> Router {
    Router::new().route("/users/{id}", get(show).delete(remove))
}
async fn show() {}
async fn remove() {}
"#,
        ),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    src/main.rs
    3: GET /
    6: GET /api/users/{id} → show 8-8
    6: DELETE /api/users/{id} → remove 9-9
    ");
}

#[test]
fn an_outline_of_a_routes_file_shows_its_routes() {
    let setup = "\tprepare()\n".repeat(8);
    let go =
        format!("package a\nfunc routes(r *gin.Engine) {{\n{setup}\tr.GET(\"/cart\", cart)\n{setup}}}\n");
    assert_snapshot!(Sandbox::with(&[("routes.go", &go)]).press(&["outline", "routes.go"]), @r#"
    1	package a
    2	func routes(r *gin.Engine) {
    … 3-10
    11		r.GET("/cart", cart)
    … 12-20
    "#);
}

#[test]
fn a_project_without_routes_says_so() {
    assert_snapshot!(Sandbox::with(&[("a.py", "cache.get('/a', 1)\n")]).press(&["routes"]), @"[press: no route was found, in the frameworks that press knows]");
}

#[test]
fn a_route_in_a_file_that_may_not_be_read_is_withheld() {
    let app = "from flask import Flask\napp = Flask(__name__)\n@app.get('/hidden-door')\ndef door(): ...\n";
    let sandbox = Sandbox::with(&[
        ("private/app.py", app),
        (".claude/settings.json", r#"{"permissions": {"deny": ["Read(./private/**)"]}}"#),
    ]);
    assert_snapshot!(sandbox.press(&["routes"]), @r"
    [press: no route that may be shown was found, in the frameworks that press knows]
    [press: 1 result withheld by the user's Read rules]
    ");
}
