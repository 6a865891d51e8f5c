// A school of manta rays circles over the sea bed. Any key ends it.
//
// `build` compiles this after the embedded header, and without the C library's start-up code.
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>
#include <packer_recipe.h>
#include <unistd.h>

#include <ctime>

namespace mantas {
namespace {

constexpr int window_width = 960, window_height = 540;
constexpr int manta_count = 14, most_vertices = 1 << 17;

// Each draw has the time and what it shows in its texture coordinates: a manta from 1 on, the bed at 0, or the water.
// The shaders pass on the place in the world, the normal, the colour, and the way from the eye.
constexpr const char* shaders[] = {
    "varying vec3 p,n,c,v;"
    "mat2 turn(float a){return mat2(cos(a),sin(a),-sin(a),cos(a));}"
    "void main(){"
    "float t=gl_MultiTexCoord0.x,i=gl_MultiTexCoord0.y;"
    "p=gl_Vertex.xyz;n=gl_Normal;c=gl_Color.xyz;"
    "if(i>0.){"  // it banks, then takes its place on a circle
    "p.xy*=turn(-.6);n.xy*=turn(-.6);"
    "p+=vec3(150.+sin(i*4.)*60.,sin(i*1.7)*50.+20.+sin(t*.4+i)*9.,0);"
    "p.xz*=turn(-t*.16-i*2.4);n.xz*=turn(-t*.16-i*2.4);"
    "}"
    "v=p-vec3(sin(t*.1)*90.,sin(t*.2)*75.+45.,-280);"
    "vec3 e=v;"
    "e.yz*=turn(sin(t*.2)*.3+.15);"
    "gl_Position=vec4(e.x*-.9,e.y*1.6,e.z-2.,e.z);"
    "if(i<0.){"  // far behind all else
    "gl_Position=vec4(p.xy,.9999,1);"
    "v=vec3(p.x/-.9,p.y/1.6,1)*9999.;"
    "v.yz*=turn(-sin(t*.2)*.3-.15);"
    "}"
    "gl_TexCoord[0].x=t;"
    "}",

    "varying vec3 p,n,c,v;"
    "void main(){"
    "float t=gl_TexCoord[0].x;"
    "vec3 d=normalize(v),m=normalize(n),s=normalize(vec3(.3,.8,.5));"
    "vec2 w=p.xz*.09;"  // ripples that bend each other focus the light
    "for(float i=1.;i<4.;i++)w+=sin(w.yx*(.4+i*.3)+t+i)*.6;"
    "float l=max(0.,dot(m,s))*(.5+pow(1.-abs(sin(w.x)+sin(w.y))*.5,8.))+.2;"
    "float a=d.x/(1.2-d.y);"  // shafts fan out from the sun
    "vec3 water=pow(vec3(.2,.55,.7),vec3(2.-d.y*2.6))*(1.+(sin(a*23.+t*.5)+sin(a*37.-t*.7))*max(0.,d.y+.1)*.2);"
    "vec3 lit=c*vec3(.6,.9,.9)*(l+pow(max(0.,-m.y),6.)*.5);"  // the sand lights a belly from below
    "lit+=pow(1.-abs(dot(m,d)),4.)*vec3(.02,.1,.15)+pow(max(0.,dot(reflect(d,m),s)),20.)*l*.2;"
    "gl_FragColor.xyz=sqrt(mix(water*.6,lit,exp(-dot(v,v)*vec3(9,6,5)*1e-6)));"
    "}"};

float positions[3 * most_vertices], normals[3 * most_vertices];

void open_window(Display* display) {
    static int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 24, None};
    static XSetWindowAttributes attributes;
    XVisualInfo* visual = glXChooseVisual(display, DefaultScreen(display), wanted);
    if (!visual) _exit(1);
    const Window root = DefaultRootWindow(display);
    attributes.event_mask = KeyPressMask;
    attributes.colormap = XCreateColormap(display, root, visual->visual, AllocNone);
    const Window window = XCreateWindow(display, root, 0, 0, window_width, window_height, 0, visual->depth, InputOutput,
                                        visual->visual, CWColormap | CWEventMask, &attributes);
    XMapWindow(display, window);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, nullptr, True));
}

void set_up_drawing() {
    const GLuint program = glCreateProgram();
    for (int index = 0; index < 2; index++) {
        const GLuint shader = glCreateShader(GL_VERTEX_SHADER - index);  // GL_FRAGMENT_SHADER is the one before
        glShaderSource(shader, 1, shaders + index, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
}

// Each mesh is one primitive of quads, with positions, normals and colours in that order.
void draw(const pk_item& item, float time) {
    const pk_primitive& primitive = item.mesh->primitives[0];
    const bool moved = pk_animate_vertices(item.recipe, time, positions, normals) == PK_OK;
    glVertexPointer(3, GL_FLOAT, 0, moved ? positions : primitive.attributes[0].values);
    glNormalPointer(GL_FLOAT, 0, moved ? normals : primitive.attributes[1].values);
    glColorPointer(3, GL_FLOAT, 0, primitive.attributes[2].values);
    glDrawElements(GL_QUADS, GLsizei(primitive.index_count), GL_UNSIGNED_INT, primitive.indices);
}

}  // namespace

[[noreturn]] inline void play(const pk_item& manta, const pk_item& bed) {
    Display* display = XOpenDisplay(nullptr);
    if (!display) _exit(1);
    open_window(display);
    set_up_drawing();
    timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (XEvent event; !XCheckMaskEvent(display, KeyPressMask, &event);) {
        clock_gettime(CLOCK_MONOTONIC, &now);
        const float time = float(now.tv_sec - start.tv_sec) + float(now.tv_nsec) * 1e-9f;
        glClear(GL_DEPTH_BUFFER_BIT);
        for (int index = 0; index <= manta_count; index++) {
            glTexCoord2f(time, float(index));
            draw(index ? manta : bed, 1.8f * time + float(index));
        }
        glTexCoord2f(time, -1);
        glRecti(-1, -1, 1, 1);
        glXSwapBuffers(display, glXGetCurrentDrawable());
    }
    _exit(0);
}

}  // namespace mantas
